name: Approve stands in for a seat that objects, in ready and in hitl
policy: {max_laps: 2}
models: ["openai:gpt-sim"]
steps:
  - answer: {seat: correctness, findings: [{path: a.py, line: 1, text: Division by zero.}]}
  - open: {files: {a.py: "x = 1 / 0\n"}}
  - check: {}
  - comment: {body: /lapgate approve}
  - expect: {stage: review, check: success, findings: 0}
  - push: {files: {a.py: "x = 2 / 0\n"}}
  - check: {}
  - expect: {check: failure, findings: 1}
  - label: {add: [hydraflow-hitl]}
  - comment: {body: /lapgate approve}
  - expect: {stage: review, check: success, escalations: 0}
