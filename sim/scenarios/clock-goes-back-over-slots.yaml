about: The clock goes back over slots that ran, and on again. No slot runs twice or is counted as missed, paused or late once it has run, and a job with no slots there keeps firing.
start: 2027-03-01T09:00
lasts: 2h

config:
  coop: {tick: 1h}
  jobs:
    - {id: ticks, schedule: "*/10 * * * *", command: c, catch_up: 0s}
    - {id: paused, schedule: "10,20,45 9 * * *", command: c}
    - {id: paused-briefly, schedule: "10,20 9 * * *", command: c}
    - {id: nas, schedule: "10 9 * * *", expect: true, grace: 5m, notify: chief}
    - {id: retried, schedule: "25 9 * * *", command: fails, retries: 1, retry_delay: 20m}
    - {id: once, schedule: "at 2027-03-01T09:05", command: c}

commands:
  - {for: fails, answers: [{exit: 1}]}

steps:
  - {at: 31m, fault: clock_back, for: 2h}
  # It is 07:33.
  - {at: 33m, edit_job: {id: ticks, name: Ticks}}
  - {at: 34m, fault: clock_forward, for: 87m}
  # It is 09:11. The pauses of these two begin before a slot that has run.
  - {at: 44m, edit_job: {id: paused, paused: true}}
  - {at: 44m, edit_job: {id: paused-briefly, paused: true}}
  - {at: 45m, fault: clock_forward, for: 42m}
  - {at: 47m, edit_job: {id: paused, paused: false}}
  - {at: 47m, edit_job: {id: paused-briefly, paused: false}}

expect:
  jobs:
    ticks: {missed: 2}
    paused: {runs: 2, while_paused: 1}
    paused-briefly: {runs: 2, while_paused: 0, overlapped: 0}
    nas: {failed: 1}
    once: {runs: 1}
  events:
    # A clock that has gone back does not prolong the wait for a try.
    - {command: {job: retried}, from: 31m, before: 32m}
    - run: {job: paused, summary: 1 slot passed while the job was paused, missed_from: "2027-03-01T09:*"}
