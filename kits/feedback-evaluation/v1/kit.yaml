format: 1
sampling: authored
output: json
unfinished: fail
fields:
  feedback_id: equals
  category: equals
  needs_review: equals
  evidence_quote: {rule: quote_from, source: text}
  requested_outcome: human_review
  affected_workflow: human_review
