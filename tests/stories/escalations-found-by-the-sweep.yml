name: With no webhooks an escalation is still reopened, answered and closed
policy: {max_laps: 1}
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {conclusion: failure}
  - webhooks: dropped
  - close: {target: escalation}
  - wait: 5m
  - expect: {escalations: 1}
  - comment: {target: escalation, body: /lapgate retry}
  - wait: 5m
  - expect: {stage: ready, handoffs: 1, escalations: 0}
  - label: {add: [hydraflow-hitl]}
  - wait: 5m
  - expect: {stage: hitl, escalations: 1}
  - merge: {by: admin}
  - wait: 5m
  - expect: {stage: fixed, escalations: 0}
