name: Under the claim pushes get no verdict, and it does not stop the author's time
policy: {wait: {repair: 20m}}
models: ["openai:gpt-sim"]
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {conclusion: failure}
  - label: {by: "claude[bot]", add: [hydraflow-in-progress]}
  - push: {files: {a.py: "x = 2\n"}}
  - check: {conclusion: failure}
  - push: {files: {a.py: "x = 3\n"}}
  - check: {}
  - expect: {stage: ready, labels: [hydraflow-in-progress], laps: 1, verdict: null, handoffs: 1, seat_runs: {correctness: 0}}
  - label: {by: "claude[bot]", remove: [hydraflow-in-progress]}
  - expect: {stage: review, check: success, laps: 2}
  - label: {by: "claude[bot]", add: [hydraflow-in-progress]}
  - push: {files: {a.py: "x = 4\n"}}
  - check: {conclusion: failure}
  - expect: {stage: review, check: pending, converged: false, verdict: null, laps: 2}
  - label: {by: "claude[bot]", remove: [hydraflow-in-progress]}
  - expect: {stage: ready, laps: 3, handoffs: 2}
  - wait: 10m
  - label: {by: "claude[bot]", add: [hydraflow-in-progress]}
  - wait: 10m
  - expect: {stage: hitl, reason: author_silent}
