name: A command in a review does not run, and its author is told where to give it
steps:
  - open: {files: {a.py: "x = 1\n"}, labels: [hydraflow-hitl]}
  - review: {state: commented, body: /lapgate retry Use the cache.}
  - expect: {stage: hitl, handoffs: 0, says: [not in a review]}
