about: The node is frozen until after its runs' timeouts. Work that finished meanwhile has succeeded, and only what hangs times out.
start: 2027-03-01T08:30
lasts: 2h

config:
  jobs:
    - {id: script, schedule: "0 9 * * *", command: backup, notify: chief}
    - {id: inbox, schedule: "0 9 * * *", prompt: Look through the mail., notify: chief}
    - {id: stuck, schedule: "0 9 * * *", command: hang, notify: chief}

commands:
  - {for: backup, answers: [{takes: 2m}]}
  - {for: hang, answers: [{takes: 1d}]}

model:
  - answers: [{takes: 2m, receipt: success}]

steps:
  - {at: "09:01", fault: freeze, for: 30m}

expect:
  jobs: {script: {success: 1, failed: 0}, inbox: {success: 1, failed: 0}, stuck: {failed: 1}}
