format: 1
sampling: random
population: sums made up for this test
output: text
extract:
  answer: '(?m)^A: *(.+)$'
fields:
  answer: {rule: number, thousands: ','}
