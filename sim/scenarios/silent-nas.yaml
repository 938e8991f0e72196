about: A NAS is silent for three nights, which makes one line, and its next ping clears it. The night that the node was down is not held against it.
lasts: 6d

config:
  coop: {tick: 1h}
  jobs:
    - {id: nas, name: NAS backup, schedule: "30 2 * * *", expect: true, grace: 2h, notify: chief}

steps:
  - {at: "2027-03-01T02:30", ping: {job: nas, signal: start}}
  - {at: "2027-03-01T03:10", ping: {job: nas}}
  - {at: "2027-03-02T02:00", fault: crash, for: 2h}
  - {at: "2027-03-02T03:10", ping: {job: nas}}
  - {at: "2027-03-06T03:10", ping: {job: nas}}

expect:
  needs: 0
  master: {report_rows: 1, shows: no ping came}
  jobs: {nas: {success: 2, missed: 1, failed: 3}}
