# The columns that `add` last read for this kit. It looks for the same ones in the next table.
input: [question]
reply: [reply]
id: id
model_from: model
verdict: [slips]
joins_by_id: true
