about: New York's clocks go back, so 01:30 comes twice. A daily job fires once, and an hourly one keeps both hours.
start: 2027-11-07T00:00
lasts: 4h

config:
  timezone: America/New_York
  jobs:
    - {id: daily, schedule: "30 1 * * *", command: check, notify: chief}
    - {id: hourly, schedule: "30 * * * *", command: check, notify: chief}

expect:
  jobs: {daily: {runs: 1}, hourly: {runs: 4}}
