format: 3
output: text
unwrap: [reasoning]
extract:
  answer:
    - '(?im)^answer: *(.+)$'
    - '\\boxed\{([^{}]*)\}'
    - {pattern: '<answer>(.*?)</answer>', match: first}
fields:
  answer: {rule: answer, kind: number}
