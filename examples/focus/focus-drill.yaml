# errand drill examples/focus/focus-drill.yaml
config: ./errand.yaml
script:
  - say: focus on budget {id} for 25 minutes
  - see: Waiting until
  - wait: 25 minutes
  - click: Approve
  - see: ^Logged “budget {id}”
writes:
  - { tool: files.write, times: 1, approval: Approve }
receipts:
  - { says: ^Logged, tool: files.write }
