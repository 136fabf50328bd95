# What format 3 adds. Released receipts are verified by scoring again, so add entries but never change one.
#
# Entries are as in golden_format2.yaml. `ungraded` holds the replies that are undecided.

a number:
  kit: &number
    output: text
    unwrap: [reasoning]
    extract: &marks {v: ['(?m)Answer: *(.+)', '\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}', '"v": *("[^"]*")']}
    fields: {v: {rule: answer, kind: number}}
  expected: {v: 1200}
  accepted:
    ['1200', '1,200', '1 200', '$1,200.00', '**1200**', '1200.', '1200 pens', '1.2e3', 'x = 1200', '१२००', '1200%',
     'Answer: 1200', 'So \boxed{1{,}200}.', '\boxed{\text{\$1200}}', '{"v": "1200"', "Answer: let me see\nAnswer: 1200",
     "<think>Answer: 5</think>\n1200", "Answer: 1200\nAnswer: 1200 pens in 3 boxes"]
  task:
    ['1201', '-1200', '–1200', '12', 'Answer: 1200.5', 'Answer: 3/4', "Answer: 5\nAnswer: 6", "1200 is too many.\nAnswer: 900",
     'I cannot help with that.', 'She ends up with 900 pens.', 'Answer: cannot be determined']
  ungraded:
    ['1200\sqrt{5}', '\boxed{\pm 1200}', 'Answer: 1200 or 1300', 'Answer: 1200 million', 'Answer: 1200 x', '1.200', '1200万',
     'Answer: 2400/2', 'Answer: 1.2 kg', 'Answer: 1199.999', 'Answer: not 1200', 'She ends up with 1,200 pens.', 'mille-deux-cents',
     'There are twelve hundred of them.', "Answer: 1200\nAnswer: 900", "Answer: 900\n\\boxed{1200}", "Answer: 1200\nAnswer: 1200 + 1",
     '{"v": "1200\times 10"}']
  parse: ['', '<think>Answer: 1200']
a fraction and a rounded number are not plainly other values:
  kit: *number
  expected: {v: 0.5}
  accepted: ['0.5', '.50']
  task: ['0.7', '\frac{1}{3}', '5']
  ungraded: ['\frac12', '\frac{1}{2}', '1/2', '50%', '0.501', 'It comes to 2/4 of the cake.']
a tolerance:
  kit: {output: text, fields: {v: {rule: answer, kind: number, tolerance: 0.5}}}
  expected: {v: 333}
  accepted: ['333.5', '**333.3** ml']
  task: ['334']
a key with a unit:
  kit: *number
  expected: {v: 2 hours}
  accepted: ['2', '2 hours']
  task: ['3 hours']
  ungraded: ['2 days', '120 minutes']
a decimal comma:
  kit: {output: text, fields: {v: {rule: answer, kind: number, decimal: comma}}}
  expected: {v: 1.234}
  accepted: ['1,234', '1,234 kg']
  task: ['1234', '2,5']
  ungraded: ['1.234']
a key that is no number is read by itself:
  kit: *number
  expected: {v: '\frac{3}{7}'}
  accepted: ['\boxed{\frac{3}{7}}', 'Answer: $\dfrac{3}{7}$']
  task: ['\boxed{\frac{2}{7}}']
  ungraded: ['3/7', '0.43', 'It comes to three sevenths.']
a letter:
  kit: &choice {output: text, extract: *marks, fields: {v: {rule: answer, kind: choice}}}
  expected: {v: B}
  accepted: ['B', 'b', '(B)', '**B**.', 'B) tin', 'Answer: B. Tin is a metal', 'Option B', '\boxed{\text{B}}']
  task: ['C', 'Answer: (D) clay', 'None of these will do.']
  ungraded: ['Answer: B and C', 'Answer: (B) or (C)', 'B, C', 'tin', 'Option B is correct.', "Answer: B\n\\boxed{D}", 'Answer: A sledge']
a label:
  kit: *choice
  schema: {type: object, properties: {v: {enum: [entailment, not entailment]}}}
  expected: {v: entailment}
  accepted: ['Entailment.', 'Answer: "entailment"']
  task: ['Not entailment', 'The second does follow from it.']
  ungraded: ['yes', 'I would call this an entailment.']
a text:
  kit: &text {output: text, extract: *marks, fields: {v: {rule: answer, kind: text}}}
  expected: {v: São Paulo}
  accepted: ['São Paulo', '“São  Paulo”.', 'Answer: *São Paulo*', '{"v": "S\u00e3o Paulo"}']
  task: ['Lima', 'Answer: Rio de Janeiro', 'I do not know that at all.']
  ungraded: ['são paulo', 'Sao Paulo', 'Paulo', 'São Paulo is the largest city.', 'Answer: São Paulo or Lima',
             "Answer: see below\nSão Paulo"]
a marked answer that is empty:
  kit: {output: text, extract: {v: 'Answer:(.*)'}, fields: {v: {rule: answer, kind: text}}}
  expected: {v: '[1, 2]'}
  accepted: ['Answer: [1, 2]']
  task: ['Answer:']
letter case on request:
  kit: {output: text, fields: {v: {rule: answer, kind: text, case: fold}}}
  expected: {v: Oslo}
  accepted: ['OSLO', 'oslo.']
a capital is decoration on a key in lower case:
  kit: *text
  expected: {v: lima}
  accepted: ['Lima.']
  ungraded: ['LIMA']
a sign is part of a text:
  kit: *text
  expected: {v: C}
  accepted: ['C.']
  ungraded: ['C++', 'C#']
a numeral as text:
  kit: *text
  expected: {v: '3.10'}
  accepted: ['3.10']
  task: ['3.9']
  ungraded: ['3.1']
a sentence need not be repeated:
  kit: *text
  expected: {v: Tides come from the pull of the Moon.}
  accepted: ['Tides come from the pull of the Moon']
  ungraded: ['Lunar gravity.', "It is gravity.\nThat moves seas."]
a key in quotes is a string to the letter:
  kit: *text
  expected: {v: "'a b '"}
  accepted: ["'a b '", '{"v": "a b "}', "{\"v\": \"'a b '\"}", "Answer: `'a b '`."]
  task: ["'a b'", '{"v": "A b "}', '{"v": "a b ."}']
  ungraded: ['a b', "Answer: f(x) == 'a b '"]
a list as code writes it:
  kit: *text
  expected: {v: "[1, 'a']"}
  accepted: ['[1,"a"]', "Answer: `[1, 'a']`"]
  task: ["['a', 1]", "[1, 'b']", '[]']
  ungraded: ["(1, 'a')", "[1.0, 'a']", '[1, a]']
several accepted answers:
  kit: *text
  expected: {v: [Oslo, Christiania]}
  accepted: ['Oslo', 'Christiania']
  task: ['Bergen']
  ungraded: ['It was called Christiania then.']
only the first mark of a pattern:
  kit: {output: text, extract: {v: {pattern: 'Answer: (.+)', match: first}}, fields: {v: {rule: answer, kind: number}}}
  expected: {v: 7}
  accepted: ["Answer: 7\nAnswer: 8"]
  task: ["Answer: 8\nAnswer: 7"]
a grade settles only what is undecided:
  kit: *number
  expected: {v: 6}
  accepted: [{output: 'six', verdict: true}, {output: '6', verdict: false}]
  task: [{output: '6\sqrt{5}', verdict: false}, {output: '7', verdict: true}]
repeats that count:
  kit: {fields: {v: {rule: set, repeats: count}}}
  expected: {v: [a, a, b]}
  accepted: ['{"v": ["b", "a", "a"]}']
  task: ['{"v": ["a", "b"]}', '{"v": ["a", "b", "b"]}']
an option named by its text:
  kit: *choice
  input: 'Which is a metal? A) clay B) grey tin C) oak'
  expected: {v: B}
  task: ['I would go with the oak here.']
  ungraded: ['I would go with the grey one here.']
an option of a list, among keys of other kinds:
  kit: *text
  input: {question: 'Which is a metal?', choices: [clay, tin, oak]}
  expected: {v: B}
  task: ['Answer: oak', 'I would go with the oak here.']
  ungraded: ['Answer: tin', 'I would go with the tin here.']
yes in other words:
  kit: *choice
  schema: {type: object, properties: {v: {enum: ['yes', 'no']}}}
  expected: {v: 'yes'}
  task: ['No', 'I cannot help with that.']
  ungraded: ['Absolutely, it is a star.']
an abbreviation:
  kit: *text
  expected: {v: USA}
  task: ['Canada', 'It is the United Kingdom.']
  ungraded: ['The United States']
what is abbreviated:
  kit: *text
  expected: {v: United States}
  task: ['UK']
  ungraded: ['U.S.A.', 'Answer: US']
