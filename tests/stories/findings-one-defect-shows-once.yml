name: One defect from two seats is one finding, and the same kind elsewhere is another
models: ["openai:gpt-sim", "anthropic:claude-sim"]
steps:
  - answer:
      seat: correctness
      with: findings
      findings: [{path: a.py, line: 10, text: "load_user builds its SQL query by concatenating user_id, which allows SQL injection."}]
  - answer:
      seat: security
      with: findings
      findings:
        - {path: a.py, line: 11, text: "SQL injection: user_id is concatenated into the query in load_user."}
        - {path: b.py, line: 10, text: "SQL injection: order_id is concatenated into the query in load_order."}
  - open: {files: {a.py: {lines: 150}, b.py: {lines: 150}}}
  - check: {}
  - expect: {findings: 2, laps: 1}
  # It stays open while either seat upholds it.
  - answer: {seat: security, with: pass}
  - push: {files: {b.py: {lines: 151}}}
  - check: {}
  - expect: {stage: ready, findings: 1, laps: 2, never_says: [F3]}
