name: The same words about another site are another finding, so no repeat and no waiver
models: ["openai:gpt-sim"]
policy: {max_laps: 5}
steps:
  - answer: {seat: correctness, with: findings, findings: [{path: a.py, line: 5, text: "The file handle is never closed."}]}
  - open: {files: {a.py: {lines: 90}, b.py: {lines: 20}}}
  - check: {}
  - answer: {seat: correctness, with: findings, findings: [{path: b.py, line: 5, text: "The file handle is never closed."}]}
  - push: {files: {c.py: "x = 1\n"}}
  - check: {}
  - expect: {stage: ready, laps: 2, findings: 1, says: [F2]}
  - comment: {by: maintainer, body: "/lapgate waive F1 F2"}
  - expect: {check: success}
  - answer: {seat: correctness, with: findings, findings: [{path: a.py, line: 80, text: "The file handle is never closed."}]}
  - push: {files: {c.py: "x = 2\n"}}
  - check: {}
  - expect: {stage: ready, findings: 1, says: [F3]}
