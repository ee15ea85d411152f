name: Observing shows only the status comment and a neutral check, until the policy enforces
policy: {mode: observe, merge: squash, max_laps: 2}
steps:
  - open: {files: {b.py: "x = 1\n"}}
  - check: {}
  - review: {state: approved}
  - comment: {body: /lapgate help}
  - expect: {stage: null, check: neutral, verdict: ADVANCE, merged: false, never_says: ["lapgate:answer"]}
  - open: {files: {a.py: "x = 1\n"}}
  - check: {conclusion: failure}
  - expect: {stage: null, check: neutral, verdict: LOOP_BACK, laps: 1, handoffs: 0}
  - push: {files: {a.py: "x = 2\n"}}
  - check: {conclusion: failure}
  - expect: {stage: null, check: neutral, verdict: ESCALATE, escalations: 0}
  - rebase: {files: {.github/lapgate.yml: "max_laps: 2\n"}}
  - expect: {stage: hitl, check: action_required, escalations: 1}
