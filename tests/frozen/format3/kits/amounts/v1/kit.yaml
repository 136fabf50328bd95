format: 3
output: text
unwrap: [reasoning]
extract:
  answer:
    - '(?im)^answer: *(.+)$'
    - '\\boxed\{([^{}]*)\}'
    - {pattern: '<answer>(.*?)</answer>', match: first}
sampling: authored
fields:
  answer: {rule: answer, kind: number, decimal: comma, tolerance: 0.05, rubric: 'Is the final amount the expected one?'}
