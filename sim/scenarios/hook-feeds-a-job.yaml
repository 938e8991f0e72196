about: Three deliveries, each sent twice, wait their turn through two crashes. Each is run once more than it broke, and feeds the next job.
lasts: 1h

config:
  jobs:
    - {id: deploy, hook: true, command: deploy, retries: 1, notify: chief}
    - {id: notes, after: deploy, prompt: Write release notes., notify: chief}

commands:
  - {for: deploy, answers: [{text: "Deployed {n}.", takes: 5m}]}
model:
  - {for: notes, answers: [{receipt: success}]}

steps:
  - {at: 1m, fault: crash_after_commit, on: trigger}
  - {at: 2m, every: 30s, times: 3, hook: {job: deploy}, twice: true}
  - {at: 10m, fault: crash}

expect:
  restarts: 2
  master: {report_rows: 0}
  jobs: {deploy: {commands: 4, retried: 1, success: 3}, notes: {runs: 3, success: 3}}
