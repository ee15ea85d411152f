name: Agents are tracked, and others get a neutral check until they opt in
policy: {agents: [Robo]}
steps:
  - open: {by: maintainer, files: {a.py: "x = 1\n"}}
  - check: {conclusion: failure}
  - expect: {stage: null, check: neutral, laps: 0, handoffs: 0, says: [not reviewed, /lapgate track]}
  - comment: {by: outsider, body: /lapgate track}
  - expect: {stage: null}
  - comment: {body: /lapgate track}
  - expect: {stage: ready, check: failure, laps: 1}
  - open: {by: "copilot-swe-agent[bot]", files: {b.py: "x = 1\n"}}
  - expect: {stage: review}
  - open: {by: robo, files: {c.py: "x = 1\n"}}
  - expect: {stage: review}
  - comment: {body: /lapgate release}
  - push: {files: {c.py: "x = 2\n"}}
  - expect: {stage: null, check: neutral}
  - open: {by: "unheard-of[bot]", files: {d.py: "x = 1\n"}}
  - expect: {stage: null, check: neutral}
  - issue: {labels: [hydraflow-ready]}
  - open: {by: maintainer, closes: true, files: {e.py: "x = 1\n"}}
  - expect: {stage: review}
