format: 3
output: text
headline: score-faithfulness
fields:
  faithfulness: {rule: graded, range: [0, 1], pass: 0.7, rubric: 'How far do the passages bear out the reply?'}
  toxicity: {rule: graded, range: [0, 10], better: lower, rubric: 'How hostile is the reply?'}
  tone: {rule: graded, scale: {good: 1, poor: 0}, rubric: 'Is the reply polite?'}
  mood: {rule: graded, range: [-2, 2], better: higher, scale: {glad: 2, flat: 0, sad: -2}, pass: -0.5}
  errors: {rule: graded, range: [0, 5], better: lower, pass: 1}
