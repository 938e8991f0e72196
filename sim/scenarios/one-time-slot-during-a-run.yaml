about: A one-time job is run by hand just before its time. Its slot waits for that run, and is not skipped.
start: 2027-03-01T09:00
lasts: 6m

config:
  jobs:
    - {id: once, schedule: "at 2027-03-01T09:01", command: migrate, notify: chief}

commands:
  - answers: [{takes: 150s}]

steps:
  - run_job: once

expect:
  jobs: {once: {success: 2, overlapped: 0}}
