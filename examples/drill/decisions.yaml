# A model reads a channel, streams what was decided, and turns it into to-dos. A reply at the approval takes one out.
script:
  - say: "what did we decide in #general about launch {id}? turn it into to-dos"
  # This also matches a stream that was cut off and left behind.
  - see: ^You decided
  - see: Make these 3 changes
  - reply: skip the last one
  - see: Make these 2 changes
  - click: Approve
  - see: ^You decided three things about {id}\. Here they are\.$
  - see: ^Those two are yours, {id}
  - see: "^Added: 2 to-dos.*Announce {id}.*Brief support {id}.*Undo"
# The to-dos of one turn are added by one call.
writes:
  - { tool: todos.add, times: 1, approval: Approve }
receipts:
  - { says: ^Added, tool: todos.add }
model:
  - when: skip the last one.*Brief support {id}
    text: Those two are yours, {id}.
  - when: skip the last one
    calls:
      - { tool: todos.add, args: { todos: [{ title: "Announce {id}" }] } }
      - { tool: todos.add, args: { todos: [{ title: "Brief support {id}" }] } }
  - when: slack__read
    text: You decided three things about {id}. Here they are.
    calls:
      - { tool: todos.add, args: { todos: [{ title: "Announce {id}" }] } }
      - { tool: todos.add, args: { todos: [{ title: "Brief support {id}" }] } }
      - { tool: todos.add, args: { todos: [{ title: "Order cake {id}" }] } }
  - when: .
    call: { tool: slack.read, args: { channel: C0GENERAL } }
