format: 2
headline: f1
fields:
  tags: set
  kind: graded
