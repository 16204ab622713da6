# A report is published to a channel, and withdrawn. Each receipt must wait for what the channel shows.
config:
  publish: { channel: C0GENERAL }
script:
  - say: remind me to file report {id} on Friday at 10am
  - see: ^Added.*report {id}
  - say: "done #1"
  - see: ^Done.*report {id}
  - say: weekly report
  - click: Publish
  - see: ^Published “
    times: 2
  - click: Withdraw
  - click: Approve
  - see: "^Withdrawn: "
receipts:
  - { says: ^Published, message: "report {id}", in: C0GENERAL }
  - { says: ^Withdrawn, message: "report {id}", in: C0GENERAL, absent: true }
