# Two outside writes that are not idempotent. One is approved, and the other rejected.
script:
  - say: '/errand tool drill.open_ticket {"title": "printer {id}"}'
  - click: Approve
  # After "It happened" there is no result to show.
  - see: ^(Ran drill\.open_ticket|drill\.open_ticket gave no answer).*printer {id}
  - say: '/errand tool drill.close_ticket {"title": "printer {id}"}'
  - click: Reject
  - see: cancelled\..*Nothing was changed
writes:
  - { tool: drill.open_ticket, times: 1, approval: Approve }
  - { tool: drill.close_ticket, times: 0, approval: Approve }
receipts:
  - { says: ^Ran drill\.open_ticket, tool: drill.open_ticket }
  - { says: Nothing was changed.*drill\.open_ticket, tool: drill.open_ticket, absent: true }
