system:
  - include: handbook.md
  - include: instructions.md
cache: true
user: |-
  Ticket ID: {{ ticket_id }}

  {{ message }}
