system:
  - include: task.md
  - text: Reply in JSON.
user: '{{ text }}'
cache: true
