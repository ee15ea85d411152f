name: Opening a rejected diff anew does not buy it another roll of the dice
models: ["openai:gpt-sim"]
steps:
  - issue: {labels: [hydraflow-ready]}
  - answer: {seat: correctness, findings: [{path: a.py, line: 1, text: Division by zero.}]}
  - open: {closes: true, files: {a.py: "x = 1 / 0\n"}}
  - check: {}
  - close: {by: "claude[bot]"}
  - answer: {seat: correctness, with: pass}
  - open: {closes: true, files: {a.py: "x = 1 / 0\n"}}
  - check: {}
  - expect: {converged: false, seat_runs: {correctness: 1}}
