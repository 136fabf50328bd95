# yaml-language-server: $schema=../../../schemas/kit.schema.json
format: 3
# How the cases were chosen: authored, fixed (a whole public set), random (add `population`), unstated.
sampling: unstated
output: text
# What is taken off a reply before it is read: any of tool_call, reasoning, fence, prose.
unwrap: [reasoning]
# Where a reply states its answer. For any rule but `answer`, the first pattern to match counts.
extract:
  answer:
    - (?i)(?# a member of a JSON object, valid or not )["'](?:answer|final_answer)["']\s*+:\s*+((?:"(?:[^"\\]++|\\[\s\S])*+"|[^"\n,{}\[]++|(?:\[|,(?!\s*+(?:["']\w++["']\s*+:|\})))\s*+|\s++\]|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})++)|\n\nQ(?:uestion)?:[\s\S]*+
    - (?i)(?# a line that names the answer )(?=answer)(?<![^\W_])answer[*_]*+ ?[:\uff1a][*_]*+\s*+(?!```|\{\s*+\x22|the answer is|(?<=\n)1[.)] )(.++)|\n\nQ(?:uestion)?:[\s\S]*+
    - (?i)(?# a sentence that states it )(?=[tmfc])\b(?:(?:the|my|final|correct) answer|(?:the|my) (?:correct|right|best) (?:option|choice)) is\b:?\s*+(?!```|\{\s*+\x22|the answer is|(?<=\n)1[.)] )(.++)|\n\nQ(?:uestion)?:[\s\S]*+
    - '(?i)(?# the same in some other languages )(?=[ra\u043e答])(?:\b(?:réponse|respuesta|resposta|risposta|antwort|ответ)(?: ?:| (?:est|es|ist|é|è)\b)|答案[是为:\uff1a]+)[*_]*+\s*+(?!```|\{\s*+\x22|the answer is|(?<=\n)1[.)] )(.++)|\n\nQ(?:uestion)?:[\s\S]*+'
    - (?i)(?# a box )\\boxed\{((?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+\})*+)\}|\n\nQ(?:uestion)?:[\s\S]*+
    - (?i)(?# a tag )<answer>((?:[^<]++|<(?!/?answer>))*+)</answer>|\n\nQ(?:uestion)?:[\s\S]*+
# Rules: equals, one_of, quote_from, set, number, answer, assertions, custom, graded, human_review.
fields:
  answer: {rule: answer, kind: text}
