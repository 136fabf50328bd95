# yaml-language-server: $schema=../../../schemas/kit.schema.json
format: 3
# How the cases were chosen: authored, fixed (a whole public set), random (add `population`), unstated.
sampling: unstated
output: text
# What is taken off a reply before it is read: any of tool_call, reasoning, fence, prose.
unwrap: [reasoning]
headline: score-slips
# Rules: equals, one_of, quote_from, set, number, answer, assertions, custom, graded, human_review.
fields:
  slips: {rule: graded, range: [0, 10], better: lower}
