# A to-do is added, and deleted once its owner approves.
script:
  - say: remind me to file report {id} on Friday at 10am
  - see: ^Added.*report {id}
  - say: "delete #1"
  - click: Delete
  - see: ^Deleted.*report {id}
  - say: show my to-dos
  - see: Nothing on the list
writes:
  - { tool: todos.add, times: 1 }
  - { tool: todos.delete, times: 1, approval: Delete }
receipts:
  - { says: ^Added, tool: todos.add }
  - { says: ^Deleted, tool: todos.delete }
