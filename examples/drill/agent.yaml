# A model looks a ticket up, and opens one once that is approved.
script:
  - say: Is there a ticket about the outage {id}, and if not could you have one opened?
  - click: Approve
  - see: There was no ticket for {id}, so here is one
writes:
  - { tool: drill.open_ticket, times: 1, approval: Approve }
model:
  - when: ticket\W+outage {id}|says that it happened
    text: There was no ticket for {id}, so here is one.
  # The task then fails, and Retry makes the call again.
  - when: drill__open_ticket[\s\S]*tool_failed
    text: The ticket could not be opened.
  - when: search for {id}
    text: Nobody has reported {id}, so I will.
    call: { tool: drill.open_ticket, args: { title: "outage {id}" } }
  - when: .
    call: { tool: drill.find_ticket, args: { title: "search for {id}" } }
