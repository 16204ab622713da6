# A to-do is offered to a colleague, and a list is exported. Neither receipt may come before what it reports.
script:
  - say: remind @u0colleague to review budget {id} on Friday at 10am
  - see: ^Offered to
  - say: remind me to file report {id} on Friday at 10am
  - see: ^Added.*report {id}
  - say: /todo export
  - see: The file is in our DM
receipts:
  - { says: ^Offered to, message: "budget {id}", in: U0COLLEAGUE }
  - { says: The file is in our DM, file: \.csv$ }
