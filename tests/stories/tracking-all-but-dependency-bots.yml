name: Tracking all leaves dependency bots aside, and a stranger spends nothing until labelled
policy: {track: all}
models: ["openai:gpt-sim"]
steps:
  - open: {by: "dependabot[bot]", files: {a.py: "x = 1\n"}}
  - expect: {stage: null, check: neutral}
  - open: {by: outsider, files: {b.py: "x = 1\n"}}
  - check: {}
  - label: {by: outsider, remove: [hydraflow-review]}
  - label: {by: outsider, add: [hydraflow-review]}
  - expect: {stage: review, check: pending, seat_runs: {correctness: 0}}
  - label: {by: maintainer, remove: [hydraflow-review]}
  - label: {by: maintainer, add: [hydraflow-review]}
  - expect: {check: success, seat_runs: {correctness: 1}}
