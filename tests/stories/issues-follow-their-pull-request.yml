name: An issue follows its pull request to review, hitl and fixed, with one escalation between them
policy: {max_laps: 2}
steps:
  - issue: {labels: [hydraflow-plan]}
  - open: {closes: true, files: {a.py: "x = 1\n"}}
  - check: {conclusion: failure}
  - expect: {target: issue, stage: review, laps_left: 2}
  - push: {files: {a.py: "x = 2\n"}}
  - check: {conclusion: failure}
  - expect: {target: issue, stage: hitl, escalations: 1}
  - comment: {body: /lapgate retry}
  - push: {files: {a.py: "x = 3\n"}}
  - expect: {target: issue, stage: review, escalations: 0}
  - merge: {by: admin}
  - expect: {stage: fixed, converged: false}
  - expect: {target: issue, stage: fixed}
