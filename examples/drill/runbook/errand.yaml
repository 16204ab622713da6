# A runbook that two people approve. It succeeds; fails at Install and is retried; and fails at Check and is rolled back.
shell:
  folder: .
  commands:
    drain: &change { run: [echo, "{node}"], arguments: { node: { description: "A node, such as web-1" } } }
    undrain: *change
    install: *change
    uninstall: { run: [echo, "{release}"], arguments: { release: { description: What was installed } } }
    health: { run: [echo], risk: read }
runbooks:
  runbook:
    say: patch {node}
    lock: "{node}"
    approvals:
      - { by: [U0LEAD, "rota:oncall"], count: 2, secondPerson: true }
    steps:
      - name: Drain
        tool: shell.drain
        args: { node: "{node}" }
        undo: { tool: shell.undrain, args: { node: "{node}" } }
      - name: Install
        tool: shell.install
        args: { node: "{node}" }
        undo: { tool: shell.uninstall, args: { release: "{steps.install.json.release}" } }
      - { name: Check, tool: shell.health, retry: { attempts: 2 } }
