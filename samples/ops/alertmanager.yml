# Sends every alert to the sandbox's webhook. docs/webhooks.md says how to run it.
route:
  receiver: errand
  group_by: [alertname]
  group_wait: 1s
  group_interval: 1s
receivers:
  - name: errand
    webhook_configs:
      - url: http://127.0.0.1:3000/hooks/alerts
        http_config: { authorization: { credentials: sandbox } }
