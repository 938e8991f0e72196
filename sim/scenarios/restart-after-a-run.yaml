about: A daily 22:00 job ends, and the node restarts at 22:30. There is no second run.
start: 2027-03-01T21:30
lasts: 2h

config:
  jobs:
    - {id: nightly, schedule: "0 22 * * *", command: backup, notify: chief}

steps:
  - {at: "22:30", fault: stop}
  - {at: "22:40", fault: crash}

expect:
  restarts: 2
  jobs: {nightly: {runs: 1, commands: 1, missed: 0}}
