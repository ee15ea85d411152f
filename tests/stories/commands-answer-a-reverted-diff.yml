name: Each answer to a reverted diff takes it out of hitl for good
policy: {max_laps: 5}
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - review: {state: changes_requested, body: The total ignores the discount.}
  - push: {files: {a.py: "x = 2\n"}}
  - push: {files: {a.py: "x = 1\n"}}
  - expect: {stage: hitl, reason: reverted}
  - comment: {body: /lapgate review}
  - expect: {stage: ready, escalations: 0, laps_left: 5}
  - comment: {by: maintainer2, body: /lapgate waive F1}
  - check: {}
  - review: {by: maintainer2, state: approved}
  - expect: {stage: review, check: success}
