# The columns that `add` last read for this kit. It looks for the same ones in the next table.
input: [question]
expected: [expected]
reply: [reply]
id: id
verdict: [correct]
joins_by_id: true
