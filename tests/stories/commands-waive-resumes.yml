name: A waiver resumes an escalated pull request, and the last one lets it pass
policy: {max_laps: 1}
models: ["openai:gpt-sim"]
steps:
  - answer:
      seat: correctness
      findings:
        - {path: a.py, line: 1, text: The total ignores the discount.}
        - {path: b.py, line: 1, text: The socket is never closed.}
  - open: {files: {a.py: "x = 1\n", b.py: "y = 1\n"}}
  - check: {}
  - comment: {body: /lapgate waive F9}
  - comment: {body: /lapgate waive}
  - expect: {stage: hitl, findings: 2, says: [F9]}
  - comment: {target: escalation, body: /lapgate waive f1 by design}
  - expect: {stage: ready, findings: 1, laps_left: 1, escalations: 0, handoffs: 1}
  - comment: {body: /lapgate waive F2}
  - expect: {stage: review, check: success, findings: 0, seat_runs: {correctness: 1}}
