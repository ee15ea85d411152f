name: A command counts from a maintainer, at the start of a line, and runs once
policy: {max_laps: 1, maintainers: [Maintainer, outsider]}
steps:
  - webhooks: twice
  - open: {files: {a.py: "x = 1\n"}}
  - check: {conclusion: failure}
  - comment: {by: "claude[bot]", body: /lapgate retry}
  - comment: {by: outsider, body: /lapgate retry, target: escalation}
  - comment: {by: maintainer2, body: /lapgate retry}
  - comment: {body: "> /lapgate retry\n\n```\n/lapgate retry\n```\nOr say /lapgate retry."}
  - comment: {body: /lapgate rerty}
  - expect: {stage: hitl, handoffs: 0, escalations: 1}
  - comment: {target: escalation, body: "Thanks.\r\n/LapGate   RETRY Use the cache."}
  - expect: {stage: ready, handoffs: 1, laps_left: 1, escalations: 0, says: [Use the cache.]}
  - restart: {}
  - wait: 6m
  - expect: {stage: ready, handoffs: 1, laps_left: 1}
