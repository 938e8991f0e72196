about: The clock steps two hours on, and later back. No slot fires twice, and the job goes on firing.
lasts: 6h30m

config:
  jobs:
    - {id: hourly, schedule: "0 * * * *", command: check, notify: chief}

steps:
  # The clock then shows 03:30: 03:00 runs late, 02:00 is missed, and 04:00 runs.
  - {at: 90m, fault: clock_forward, for: 2h}
  # It then shows 02:30: 03:00 and 04:00 come round again, and 05:00 and 06:00 are new.
  - {at: 150m, fault: clock_back, for: 2h}

expect:
  jobs: {hourly: {runs: 5, commands: 5, missed: 1}}
