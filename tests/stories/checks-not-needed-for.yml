name: Absent checks are excused when every file is covered, and red or running ones never
policy: {checks: {required: [test], not_needed_for: ["docs/**", "*.md"]}}
models: ["openai:gpt-sim"]
files: {tool.py: {lines: 20}}
steps:
  - open: {files: {docs/a.txt: "One\n", README.md: "Two\n"}}
  - expect: {check: success}
  - check: {conclusion: pending}
  - expect: {check: pending}
  - check: {conclusion: failure}
  - expect: {stage: ready, check: failure}
  - push: {files: {a.py: "x = 1\n"}}
  - expect: {stage: review, check: pending}
  - open: {files: {tool.py: null, docs/tool.py: {lines: 20}}}
  - expect: {check: pending}
