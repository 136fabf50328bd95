system:
  - include: instructions.md
user: |-
  Ticket ID: {{ ticket_id }}

  {{ message }}
