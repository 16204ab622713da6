# New York's clocks go back, so 01:30 comes twice. The reminder comes once, and so does the digest at 09:00.
script:
  - say: remind me to check backup {id} every day at 1:30am
  - see: ^Added.*backup {id}
  - until: 2026-11-01T01:30:00-04:00
  - see: ^⏰ Reminder.*backup {id}
  - until: 2026-11-01T01:30:00-05:00
  - until: 2026-11-01T09:00:00-05:00
  - see: ^Your plan for Sun, Nov 1.*backup {id}
writes:
  - { tool: todos.add, times: 1 }
receipts:
  - { says: ^Added, tool: todos.add }
