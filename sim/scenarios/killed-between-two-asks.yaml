about: The node dies once an answer with no receipt is on disk, and later during a second ask. Neither call is made again, and the owner hears that the run was cut short.
lasts: 35m

config:
  jobs:
    - {id: backup, name: Backup, schedule: every 10m, prompt: Check the backup., notify: chief}

model:
  - for: receipts
    answers: [{fault: crash}, {receipt: success}]
  - answers: [{text: I looked at the backup., takes: 20s}]

steps:
  - {at: 10m10s, fault: crash_after_commit, on: row}

expect:
  model_calls: 5
  master: {report_rows: 1, shows: the node stopped}
  jobs: {backup: {failed: 2, success: 1}}
