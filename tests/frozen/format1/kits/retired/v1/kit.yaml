format: 1
sampling: fixed
output: text
extract:
  answer: '(?m)^A: *(.+)$'
fields:
  answer: {rule: number, thousands: ','}
