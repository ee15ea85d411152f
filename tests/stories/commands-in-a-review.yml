name: A command in the body of a review is a command on the pull request
steps:
  - open: {files: {a.py: "x = 1\n"}, labels: [hydraflow-hitl]}
  - review: {state: commented, body: /lapgate retry Use the cache.}
  - expect: {stage: ready, handoffs: 1}
