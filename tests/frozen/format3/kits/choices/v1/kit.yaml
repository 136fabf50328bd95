format: 3
output: text
unwrap: [reasoning]
extract:
  answer:
    - '(?im)^answer: *(.+)$'
    - '\\boxed\{([^{}]*)\}'
    - {pattern: '<answer>(.*?)</answer>', match: first}
headline: pass-all-2
sampling: random
population: Scripted questions
fields:
  answer: {rule: answer, kind: choice}
