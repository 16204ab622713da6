say: patch {node} in {env}
title: Patch {node} in {env}
description: A sample. It changes nothing, and fails on web-2.
params:
  env: [staging, prod]
lock: "{env}"
approvals:
  - { when: { env: prod }, by: [U0NEWYORK, U0SHANGHAI, U0BERLIN], count: 2, secondPerson: true }
steps:
  - name: Drain
    tool: shell.drain
    args: { node: "{node}" }
    undo: { tool: shell.undrain, args: { node: "{node}" } }
  - name: Install
    tool: shell.install
    args: { node: "{node}" }
    undo: { tool: shell.uninstall, args: { node: "{node}" } }
  - { name: Check, tool: shell.health, args: { node: "{node}" }, retry: { attempts: 2, seconds: 2 } }
  - { name: Undrain, tool: shell.undrain, args: { node: "{node}" } }
