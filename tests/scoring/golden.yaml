# What format 1 accepts. Released receipts are verified by scoring again, so add entries but never change one.
#
# An entry is a kit with one case and one field, `v`. `expected` and the answers under each outcome are the JSON text
# of that field's value; with `whole: true`, the answers are whole outputs. The first accepted one is the example.

equals text:
  rule: equals
  expected: '"Café au lait"'
  accepted: ['"Café au lait"', '"Caf\u00e9 au lait"']
  task: ['"café au lait"', '"Cafe\u0301 au lait"', '"Café  au lait"', '"Café au lait "', '["Café au lait"]', 'null']
equals one:
  rule: equals
  expected: '1'
  accepted: ['1', '1.0', '1e0', '10e-1', '1.00000000000000000000']
  task: ['true', '"1"', '1.00000000000000000001', '[1]', '-1']
equals true:
  rule: equals
  expected: 'true'
  accepted: ['true']
  task: ['1', '1.0', '"true"', 'false']
equals zero:
  rule: equals
  expected: '0'
  accepted: ['0', '-0', '-0.0', '0e5']
  task: ['false', 'null', '""', '1e-999']
equals null:
  rule: equals
  expected: 'null'
  accepted: ['null']
  task: ['""', '"null"', '0', 'false', '[]', '{}']
equals a large integer:
  rule: equals
  expected: '9007199254740993'
  accepted: ['9007199254740993', '9007199254740993.0', '9.007199254740993e15']
  task: ['9007199254740992', '9007199254740992.0']
equals a long decimal:
  rule: equals
  expected: '0.10000000000000000001'
  accepted: ['0.10000000000000000001', '1.0000000000000000001e-1']
  task: ['0.1']
equals nested values:
  rule: equals
  expected: '{"a": [1, true], "b": {}}'
  accepted: ['{"b": {}, "a": [1.0, true]}']
  task: ['{"a": [true, 1], "b": {}}', '{"a": [1, 1], "b": {}}', '{"a": [1, true], "b": []}', '{"a": [1, true]}']
equals, collapsing white space:
  rule: '{rule: equals, whitespace: collapse}'
  expected: '"Refund  it."'
  accepted: ['"Refund it."', '" Refund\r\n\tit. "', '"Refund\u00a0it."', '"Refund\u2028\u3000\u0085\u001fit."']
  task: ['"Refundit."', '"refund it."', '"Refund it"', '"Refund it ."', '"Refund\u200bit."', '"\ufeffRefund it."']
equals blank text, collapsing white space:
  rule: '{rule: equals, whitespace: collapse}'
  expected: '""'
  accepted: ['""', '" \n"']
  task: ['null']
equals, folding case:
  rule: '{rule: equals, case: fold}'
  expected: '"Straße É"'
  accepted: ['"straße é"', '"STRASSE É"']
  task: ['"strasse e"', '"straße  é"']
options reach nested text but not keys:
  rule: '{rule: equals, case: fold, whitespace: collapse}'
  expected: '{"k": ["a b"]}'
  accepted: ['{"k": [" A  B "]}']
  task: ['{"K": ["a b"]}']

one_of:
  rule: one_of
  expected: '["cat", 1, null, ["x"]]'
  accepted: ['"cat"', '1.0', 'null', '["x"]']
  task: ['"Cat"', '"ca"', 'true', '"x"', '["cat", 1, null, ["x"]]']
one_of with options:
  rule: '{rule: one_of, case: fold, whitespace: collapse}'
  expected: '["New York", "NYC"]'
  accepted: ['"new  york"', '" nyc"']
  task: ['"York"']

set:
  rule: set
  expected: '["a", "b", 1]'
  accepted: ['["a", "b", 1]', '[1.0, "b", "a"]', '["a", "a", "b", 1]']
  task: ['["a", "b"]', '["a", "b", 1, 2]', '["a", "b", true]', '["A", "b", 1]', '"ab1"', 'null']
set of objects, with options:
  rule: '{rule: set, case: fold, whitespace: collapse}'
  expected: '[{"k": "a b"}, [1, 2]]'
  accepted: ['[[1, 2], {"k": "A  B"}]']
  task: ['[[2, 1], {"k": "a b"}]']
empty set:
  rule: set
  expected: '[]'
  accepted: ['[]']
  task: ['null', '{}', '""', '[null]']
no set:
  rule: set
  expected: 'null'
  accepted: ['null']
  task: ['[]', '[null]']

number:
  rule: number
  expected: '1800'
  accepted: ['1800', '1800.0', '"1800"', '" 1800.00\r"', '"+1800"', '"01800"', '"1800."', '"1.8E3"']
  task: ['"1,800"', '"1_800"', '"$1800"', '"1800 eggs"', '"١٨٠٠"', '"3600/2"', '""', '"NaN"', '"Infinity"', '[1800]', 'null']
number from text:
  rule: number
  expected: '"-0.50"'
  accepted: ['-0.5', '"-.5"']
  task: ['0.5', '"\u22120.5"', '"-0,5"', '"- 0.5"', '-0.50000000000000000001']
number one:
  rule: number
  expected: '1'
  accepted: ['1']
  task: ['true']
number with thousands:
  rule: '{rule: number, thousands: ","}'
  expected: '"1,234,567.5"'
  accepted: ['1234567.5', '"1,234,567.50"', '"1234567.5"']
  task: ['"12,34,567.5"', '"1234,567.5"', '",1,234,567.5"', '"1 234 567.5"', '"1.234.567,5"']
a decimal comma is no thousands separator:
  rule: '{rule: number, thousands: ","}'
  expected: '15'
  accepted: ['"15"']
  task: ['"1,5"', '"0,015"']
number with a space for thousands:
  rule: '{rule: number, thousands: " "}'
  expected: '1000'
  accepted: ['"1 000"']
  task: ['"1,000"', '"1\u00a0000"']
number with a tolerance:
  rule: '{rule: number, tolerance: 0.1}'
  expected: '1.0'
  accepted: ['1.1', '0.9', '"1.05"']
  task: ['1.10000000000000000001', '0.89', '"1e999"', '1e-999999']
no number:
  rule: '{rule: number, tolerance: 1}'
  expected: 'null'
  accepted: ['null']
  task: ['0', '""', '"none"']

quote_from:
  rule: '{rule: quote_from, source: text}'
  expected: '["My dog", "called Pet 1."]'
  accepted: ['"My dog"', '"called Pet 1."']
  task: ['"dog is"', '"my dog"', '"My  dog"', '"My dog "', '"My cat"', '""', '["My dog"]', 'null']

schema types:
  rule: equals
  schema: {type: integer, maximum: 5}
  expected: '1'
  accepted: ['1', '1.0']
  task: ['5']
  schema_fails: ['true', '"1"', '1.5', '1.00000000000000000001', '6', '1e23']
schema enum:
  rule: equals
  schema: {enum: [1, cat]}
  expected: '1'
  accepted: ['1.0']
  task: ['"cat"']
  schema_fails: ['true', '"Cat"', '1.00000000000000000001']
schema multiples are decimal:
  rule: equals
  schema: {multipleOf: 0.1}
  expected: '0.3'
  accepted: ['0.3']
  schema_fails: ['0.35']
schema patterns are ECMAScript's:
  rule: equals
  schema: {pattern: '^\d+$'}
  expected: '"1"'
  accepted: ['"1"']
  schema_fails: ['"1\n"', '"١"']
schema patterns do not backtrack:
  rule: equals
  schema: {pattern: '^(a+)+$|b'}
  expected: '"a"'
  accepted: ['"a"']
  task: ['"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab"']
schema lengths count code points:
  rule: equals
  schema: {maxLength: 1}
  expected: '"\ud83d\ude00"'
  accepted: ['"😀"']
  schema_fails: ['"e\u0301"']
schema formats are not checked:
  rule: equals
  schema: {format: date}
  expected: '"2027-01-31"'
  accepted: ['"2027-01-31"']
  task: ['"soon"']

values that do not parse:
  rule: equals
  expected: '1'
  accepted: ['1']
  task: ['1e308', '"\u0000"']
  parse: ['NaN', 'Infinity', '-Infinity', '1e309', '-1e999', '01', '1.', '.5', '+1', '0x1', 'True', 'None', "'a'",
    '"\ud83d"', '"\x41"', "\"a\nb\"", '[1,]', '{"a": 1, "a": 1}', '{"a": 1, "\u0061": 2}', '1 /* one */', '']
one whole document:
  rule: equals
  whole: true
  expected: 'null'
  accepted: ['{"v": null}', " \t\r\n{\"v\":null}\n"]
  task: ['{}']
  schema_fails: ['[]', 'null', '3', '"{\"v\": null}"', '[{"v": null}]']
  parse: ['', ' ', "```json\n{\"v\": null}\n```", 'Here: {"v": null}', '{"v": null} Done.', '{"v": null}{"v": null}',
    "\ufeff{\"v\": null}", "\u00a0{\"v\": null}", "{\"v\": null}\0", '{"v": null', '{"v": null,}', '{v: null}',
    '{"v": null, "v": null}']
text output:
  rule: equals
  whole: true
  extract: '(?m)^A: *(.+)$'
  expected: '"18"'
  accepted: ['A: 18', "A: 3\nNo, wait.\nA:18\nDone.", "```\nA: 18\n```"]
  task: ["A: 18\nA: 3", 'A: 18 ', "A: 18\r\n", 'A: 18.0']
  parse: ['', '18', 'a: 18', 'So A: 18', 'A:', '{"v": "18"}']
text output whose group takes no part in the last match:
  rule: equals
  whole: true
  extract: 'A: (\d+)?'
  expected: '"18"'
  accepted: ['A: 18']
  parse: ['A: 18, or A: none']
