name: Only a new revision answers a hand-off
policy: {wait: {repair: 10m}}
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - review: {state: changes_requested, comments: [{path: a.py, line: 1, body: Name this constant.}]}
  - expect: {handoffs: 1, says: ["@claude", Name this constant., a.py]}
  - wait: 3m
  - push: {}
  - rebase: {files: {b.py: "y = 1\n"}}
  - comment: {by: "claude[bot]", body: Working on it.}
  - expect: {stage: ready, check: failure, handoffs: 1}
  - wait: 3m
  - expect: {stage: hitl, reason: author_silent, handoffs: 1}
  - comment: {body: /lapgate retry}
  - wait: 7m
  - expect: {stage: ready, handoffs: 2}
  - wait: 3m
  - expect: {stage: hitl, reason: author_silent, escalations: 1}
