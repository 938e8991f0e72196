about: Work elsewhere says that it has begun, and never ends. It fails once its grace is over.
lasts: 6h

config:
  jobs:
    - {id: nas, schedule: "30 2 * * *", expect: true, grace: 1h, notify: chief}

steps:
  - {at: "02:30", ping: {job: nas, signal: start}}

expect:
  needs: 1
  master: {report_rows: 1, shows: did not finish}
