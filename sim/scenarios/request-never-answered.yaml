about: The conversations' router restarts while a request waits in a child's mailbox. The request is refused, and its sender tries again.
seed: 501872
lasts: 3m

config:
  keep_output: 5m

steps:
  - {at: 2m, say: "Question {n}"}
  - {at: 2m, report: {app: journal}}
  - {at: 1m, fault: panic, on: conversations, skip: 2}
  - {at: 2m, fault: panic}

expect:
  faults: {panic: 2}
