system: |-
  Answer the question with a whole number. Reply with one JSON object and nothing else, in the form {"answer": NUMBER}.
user: '{{ question }}'
