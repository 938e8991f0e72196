about: A job's command kills the node. It fails once, and is not replayed at each start.
lasts: 1h

config:
  jobs:
    - {id: hog, name: Memory hog, schedule: "10 0 * * *", command: eat-memory, notify: chief}

commands:
  - {for: eat-memory, answers: [{fault: crash}]}

steps:
  - {at: 20m, every: 10m, times: 3, fault: crash}

expect:
  restarts: 4
  jobs: {hog: {commands: 1, failed: 1, lines: 1}}
