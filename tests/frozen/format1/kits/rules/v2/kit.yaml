format: 1
unfinished: fail
fields:
  exact: equals
  loose: {rule: equals, whitespace: collapse, case: fold}
  choice: one_of
  tags: {rule: set, case: fold}
  amount: {rule: number, tolerance: "0.01", thousands: ","}
  quote: {rule: quote_from, source: text}
  summary: human_review
  code: {rule: custom, function: same_digits}
  /place/city: equals
revision: {of: v1, reason: "The third case also accepts a refund."}
