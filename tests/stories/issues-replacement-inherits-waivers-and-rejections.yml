name: A replacement keeps the waivers and the rejected revisions
policy: {max_laps: 5}
models: ["openai:gpt-sim"]
steps:
  - issue: {labels: [hydraflow-ready]}
  - answer:
      seat: correctness
      findings:
        - {path: a.py, line: 1, text: The total ignores the discount.}
        - {path: b.py, line: 1, text: The socket is never closed.}
  - open: {closes: true, files: {a.py: "x = 1\n", b.py: "y = 1\n"}}
  - check: {}
  - comment: {body: /lapgate waive F1 by design}
  - close: {by: "claude[bot]"}
  - answer: {seat: correctness, findings: [{path: a.py, line: 1, text: The total ignores the discount.}]}
  - open: {closes: true, files: {a.py: "x = 1\n", b.py: "y = 2\n"}}
  - check: {}
  - expect: {check: success, findings: 0, laps_left: 4}
  - push: {files: {b.py: "y = 1\n"}}
  - expect: {stage: hitl, reason: reverted, seat_runs: {correctness: 2}}
