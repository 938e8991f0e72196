about: >
  The scheduler panics while a job's turn is under way. The turn goes on, so the
  next slot is recorded as skipped, and does not wait for it. The swarm found this.
lasts: 5m

config:
  jobs:
    - {id: slow, schedule: "*/2 * * * *", prompt: Do the work., notify: chief}

model:
  - {for: slow, answers: [{receipt: success, takes: 5m}]}

steps:
  - {at: 3m, fault: panic, on: scheduler}

expect:
  model_calls: 1
  master: {report_rows: 0}
