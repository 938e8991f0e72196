about: A job breaks at every try, and the node dies as one is recorded. It is tried three times in all, and only the last is told.
lasts: 3h

config:
  jobs:
    - {id: sync, schedule: "0 1 * * *", command: sync, retries: 2, retry_delay: 10m, notify: chief}

commands:
  - answers: [{text: No route to host, exit: 1}]

steps:
  - {at: "01:05", fault: crash_after_commit, on: trigger}

expect:
  restarts: 1
  master: {report_rows: 1}
  jobs: {sync: {commands: 3, retried: 2, failed: 3}}
