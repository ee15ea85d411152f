name: A waiver does not pass to the same defect in the next function
models: ["openai:gpt-sim"]
steps:
  - answer: {seat: correctness, with: findings, findings: [{path: a.py, line: 2, text: "The query is built by concatenation, which allows SQL injection."}]}
  - open: {files: {a.py: "def user(i):\n    return run('u' + i)\n"}}
  - check: {}
  - comment: {by: maintainer, body: "/lapgate waive F1 the id is ours"}
  - answer: {seat: correctness, with: findings, findings: [{path: a.py, line: 4, text: "The query is built by concatenation, which allows SQL injection."}]}
  - push: {files: {a.py: "def user(i):\n    return run('u' + i)\ndef search(text):\n    return run('s' + text)\n"}}
  - check: {}
  - expect: {check: failure, findings: 1}
