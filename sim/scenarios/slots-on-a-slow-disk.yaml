about: A disk takes longer over each commit than a reminder takes to come round again. The scheduler keeps going, and a node that is stopping starts nothing new.
lasts: 4m

config:
  jobs:
    - {id: blink, schedule: every 2s, remind: Blink., notify: chief, chief_report: never}
    - {id: slow, schedule: daily, command: slow}
    - {id: other, schedule: daily, command: other}

commands:
  - {for: slow, answers: [{takes: 15s}]}

steps:
  - {at: 1s, fault: slow_disk, for: 20s}
  - {at: 40s, edit_job: {id: blink, paused: true}}
  - {at: 2m, run_job: slow}
  - {at: 2m7s, fault: stop, for: 30s}
  - {at: 2m8s, run_job: other}

expect:
  jobs: {blink: {missed: 0..5}, slow: {success: 1}, other: {runs: 1}}
  events:
    - {run: {job: blink, state: done}, from: 33s, before: 39s, times: 3}
    - reply: {to: RunJob, refusal: unavailable, error: "the node is stopping; run the job once it is back"}
