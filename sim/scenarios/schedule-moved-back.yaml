about: A 19:00 job has run, is moved to 21:00 at 21:10, and the node restarts. There is no run and no miss until tomorrow.
start: 2027-03-01T18:00
lasts: 26h

config:
  coop: {tick: 1h} # Coop is idle here, and its ticks would be most of the run.
  jobs:
    - {id: evening, schedule: "0 19 * * *", command: check, notify: chief}

steps:
  - {at: "21:10", edit_job: {id: evening, schedule: "0 21 * * *"}}
  - {at: "21:15", fault: crash}

# The scenario ends at 20:00 on the next day.
expect:
  jobs: {evening: {runs: 1, missed: 0}}
