about: The scheduler panics again and again. It restarts, and no slot is lost or doubled.
lasts: 61m

config:
  jobs:
    - {id: often, schedule: every 5m, command: check, notify: chief}

steps:
  - {at: 2m, every: 5m, fault: panic, on: scheduler}

expect:
  restarts: 0
  faults: {panic: 12}
  jobs: {often: {runs: 12, success: 12, missed: 0}}
