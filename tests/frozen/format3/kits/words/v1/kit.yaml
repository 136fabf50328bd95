format: 3
output: text
unwrap: [reasoning]
extract:
  answer:
    - '(?im)^answer: *(.+)$'
    - '\\boxed\{([^{}]*)\}'
    - {pattern: '<answer>(.*?)</answer>', match: first}
headline: pass-any-2
fields:
  answer: {rule: answer, kind: text, case: fold}
