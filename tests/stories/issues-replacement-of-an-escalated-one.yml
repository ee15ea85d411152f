name: Replacing an escalated pull request buys no laps, and only a maintainer's answer does
policy: {max_laps: 1}
steps:
  - issue: {labels: [hydraflow-ready]}
  - open: {closes: true, files: {a.py: "x = 1\n"}}
  - check: {conclusion: failure}
  - close: {by: "claude[bot]"}
  - open: {closes: true, files: {a.py: "x = 2\n"}}
  - check: {conclusion: failure}
  - expect: {stage: hitl, reason: lap_budget, laps_left: 0, handoffs: 0, escalations: 1}
  - comment: {target: escalation, body: /lapgate retry}
  - close: {by: "claude[bot]"}
  - open: {closes: true, files: {a.py: "x = 3\n"}}
  - expect: {stage: review, laps_left: 1}
