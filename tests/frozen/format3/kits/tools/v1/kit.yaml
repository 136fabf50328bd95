format: 3
output: tool_calls
headline: f1
sampling: fixed
population: Scripted requests
fields:
  calls: {rule: set, repeats: count}
