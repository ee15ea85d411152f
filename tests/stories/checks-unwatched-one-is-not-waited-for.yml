name: A check that is not required is not waited for
policy: {checks: {required: [test]}}
models: ["openai:gpt-sim"]
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {name: nightly, conclusion: pending}
  - check: {name: test}
  - expect: {check: success}
