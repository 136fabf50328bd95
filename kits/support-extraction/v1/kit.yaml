format: 1
sampling: authored
output: json
unfinished: score
fields:
  ticket_id: equals
  category: equals
  urgency: equals
  requested_action: {rule: equals, whitespace: collapse}
