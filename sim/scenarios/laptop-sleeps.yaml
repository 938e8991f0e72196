about: The machine sleeps from 01:30 to 09:10, and its timers stop. The newest slot runs, and the rest are one miss.
lasts: 9h15m

config:
  jobs:
    - {id: hourly, schedule: "0 * * * *", command: check, notify: chief}

steps:
  - {at: "01:30", fault: sleep, for: 7h40m}

expect:
  jobs: {hourly: {runs: 2, missed: 7}}
