name: An escalation closed by hand is reopened once, approves nothing and is never tracked
policy: {max_laps: 1}
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {conclusion: failure}
  - expect: {target: escalation, labels: [hydraflow-hitl, human-required], laps: 0, escalations: 1}
  - close: {target: escalation}
  - expect: {stage: hitl, check: action_required, escalations: 1}
  - close: {target: escalation}
  - wait: 6m
  - expect: {stage: hitl, check: action_required, escalations: 0}
  - comment: {target: escalation, body: /lapgate retry}
  - expect: {stage: ready, handoffs: 1, escalations: 0}
