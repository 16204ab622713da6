# A weekly report is drafted, and published to the scratch folder once its author says so.
script:
  - say: weekly report
  - click: Publish
  # The link is a message of its own, and the card ends with it too.
  - see: ^Published “
    times: 2
writes:
  - { tool: drafts.create, times: 1 }
  - { tool: publish.publish, times: 1, approval: Publish }
receipts:
  - { says: ^Published, tool: publish.publish }
