about: Five 11:00 jobs, and the node is down until 22:00. None runs, and each records a miss.
start: 2027-03-01T10:00
lasts: 13h

config:
  jobs:
    - {id: mail, schedule: "0 11 * * *", prompt: Do the work., notify: chief}
    - {id: news, schedule: "0 11 * * *", prompt: Do the work., notify: chief}
    - {id: bills, schedule: "0 11 * * *", prompt: Do the work., notify: chief}
    - {id: plants, schedule: "0 11 * * *", prompt: Do the work., notify: chief}
    - {id: backup, schedule: "0 11 * * *", prompt: Do the work., notify: chief}

steps:
  - {at: "10:30", fault: crash, for: 11h30m}

expect:
  model_calls: 0
  master: {report_rows: 0}
  jobs:
    mail: {runs: 0, missed: 1}
    news: {runs: 0, missed: 1}
    bills: {runs: 0, missed: 1}
    plants: {runs: 0, missed: 1}
    backup: {runs: 0, missed: 1}
