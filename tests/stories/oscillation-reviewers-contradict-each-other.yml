name: Three laps that block on the same lines are stuck, as those lines move down the file
policy: {max_laps: 9}
steps:
  - open: {files: {a.py: "def f():\n    return retry(send, 3)\n"}}
  - review: {by: maintainer, state: changes_requested, comments: [{path: a.py, line: 2, body: "Retrying hides outages; fail fast."}]}
  - push: {files: {a.py: "a\nb\nc\nd\ne\nf\ndef f():\n    return send()\n"}}
  - review: {by: maintainer2, state: changes_requested, comments: [{path: a.py, line: 8, body: "One dropped packet loses the order."}]}
  - expect: {stage: ready, laps: 2}
  - push: {files: {a.py: "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nl\ndef f():\n    return queue(send)\n"}}
  - review: {by: maintainer3, state: changes_requested, comments: [{path: a.py, line: 14, body: "Callers expect a synchronous result."}]}
  - expect: {stage: hitl, reason: stuck_finding}
  - expect: {says: [The lines in dispute, "return retry(send, 3)", "return send()", "return queue(send)"]}
