about: The node is down from 08:29:45 to 08:31, over an 08:30 slot. The job runs late, once.
start: 2027-03-01T08:00
lasts: 1h

config:
  jobs:
    - {id: standup, schedule: "30 8 * * *", remind: Stand-up., notify: chief}

steps:
  - {at: "08:29:45", fault: crash, for: 75s}

expect:
  master: {report_rows: 1}
  jobs: {standup: {runs: 1, missed: 0}}
