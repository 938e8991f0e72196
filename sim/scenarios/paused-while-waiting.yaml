about: A job is paused while its run waits for a place. That run never starts, and the history gets the slots of the pause.
start: 2027-03-01T08:30
lasts: 5h

config:
  max_concurrent_runs: 1
  jobs:
    - {id: first, schedule: "0 9 * * *", command: slow, notify: chief}
    - {id: second, schedule: "1 * * * *", command: check, notify: chief}

commands:
  - {for: slow, answers: [{takes: 5m}]}

steps:
  - {at: "09:02", edit_job: {id: second, paused: true}}
  - {at: "12:30", edit_job: {id: second, paused: false}}

expect:
  jobs: {first: {runs: 1}, second: {commands: 1, while_paused: 3, missed: 0}}
