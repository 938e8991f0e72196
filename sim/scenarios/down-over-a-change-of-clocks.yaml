about: The node is down for a month in which the clocks go forward. Each job's slots are counted as its own zone had them, and the newest runs only if it is within catch_up.
start: 2027-03-01T08:00
lasts: 32d

config:
  timezone: America/New_York
  coop: {tick: 1h}
  jobs:
    - {id: in-gap, schedule: "every day at 2:30 and 14:30", command: c}
    - {id: halves, schedule: "@hourly", command: c}
    - {id: fortnight, schedule: every other friday at 9, command: c}
    - {id: interval, schedule: every 7d, command: c, catch_up: 7d}
    - {id: once, schedule: "at 2027-03-02T09:00", command: c}
    - {id: resting, schedule: weekly, command: c, paused: true}
    - {id: moved, schedule: weekly, command: c, paused: true}

steps:
  - {at: 1m, fault: crash, for: 31d23h28m}
  - {at: 31d23h40m, read_jobs: true}
  - {at: 31d23h41m, edit_job: {id: resting, paused: false}}
  # Under another zone these are not the slots that it had.
  - {at: 31d23h42m, edit_config: {timezone: Asia/Seoul}}

expect:
  jobs:
    in-gap: {runs: 0, missed: 64}
    halves: {missed: 766}
    fortnight: {runs: 0, missed: 2}
    interval: {runs: 1, missed: 3}
    once: {runs: 1}
    resting: {while_paused: 4}
    moved: {while_paused: 0}
  events:
    - run: {job: fortnight, missed_from: "2027-03-05T14:00:00Z", scheduled_at: "2027-03-19T13:00:00Z"}
    - job_shown: {id: resting, while_paused: 4, next_run: null}
    - {run: {job: resting, summary: 4 slots passed while the job was paused, missed_from: "2027-03-07T05:00:00Z"}, from: 31d23h41m}
