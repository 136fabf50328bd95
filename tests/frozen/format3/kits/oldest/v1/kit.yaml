format: 1
fields:
  n: equals
