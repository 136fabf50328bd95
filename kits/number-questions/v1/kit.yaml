format: 3
sampling: random
population: the questions that the kit's script can draw, in five equally likely classes
output: json
unwrap: [reasoning]
fields:
  answer: equals
