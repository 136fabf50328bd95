title: Format 3, frozen
base_url: https://evidence.example/
description: Every output, grade, latency and charge here is scripted test data. No model or person made any of them.
overall: [sums, slips, support]
models:
  scripted-a: Scripted A
  scripted-b: Scripted B
  scripted-c: Scripted C
