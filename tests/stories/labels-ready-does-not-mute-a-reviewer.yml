name: A request for changes is decided at once, also while the author has the pull request
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - label: {by: "claude[bot]", add: [hydraflow-ready]}
  - review: {state: changes_requested, body: The total ignores the discount.}
  - expect: {stage: ready, check: failure, verdict: LOOP_BACK, handoffs: 1}
