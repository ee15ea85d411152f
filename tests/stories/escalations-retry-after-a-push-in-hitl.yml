name: A retry reaches the author even when it pushed while escalated
policy: {max_laps: 1}
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {conclusion: failure}
  - webhooks: dropped
  - push: {files: {a.py: "x = 2\n"}}
  - comment: {body: /lapgate retry Use the cache.}
  - wait: 6m
  - expect: {handoffs: 1, escalations: 0, says: [Use the cache.]}
