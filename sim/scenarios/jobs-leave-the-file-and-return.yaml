about: The file loses its jobs for five minutes, and the node crashes meanwhile. When they are back, the slot that fell between runs, and an interval keeps its beat.
start: 2027-03-01T08:30
lasts: 50m

config:
  jobs: &jobs
    - {id: daily, schedule: "0 9 * * *", command: check, notify: chief}
    - {id: beat, schedule: every 40m, command: check, notify: chief}

steps:
  - {at: "08:58", edit_config: {jobs: []}}
  - {at: "09:00", fault: crash}
  - {at: "09:03", edit_config: {jobs: *jobs}}

expect:
  jobs: {daily: {runs: 1, missed: 0}, beat: {runs: 1, missed: 0}}
