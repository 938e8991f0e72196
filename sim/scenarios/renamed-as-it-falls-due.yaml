about: Two jobs, one in the file and one in the store, are renamed just as they fall due. Each slot runs, once.
start: 2027-03-01T08:30
lasts: 1h

config:
  jobs:
    - {id: filed, schedule: "0 9 * * *", command: check, notify: chief}

steps:
  - add_job: {id: stored, schedule: "0 9 * * *", command: check, notify: chief}
  - {at: "09:00", edit_job: {id: filed, name: A better name}}
  - {at: "09:00", edit_job: {id: stored, name: A better name}}

expect:
  jobs: {filed: {runs: 1, missed: 0}, stored: {runs: 1, missed: 0}}
