about: Slots are missed while the node is down or asleep, and then the clock goes back, once while it is down and once while it runs. Those slots never ran, so they run when they come round.
start: 2027-03-01T09:00
lasts: 80m

config:
  jobs:
    - {id: ticks, schedule: "*/10 * * * *", command: tick, catch_up: 0s}

steps:
  - {at: 1m, fault: crash, for: 42m}
  - {at: 44m, fault: crash, for: 1m}
  # It is 09:27 when the node is back.
  - {at: 44m30s, fault: clock_back, for: 18m}
  - {at: 50m, fault: sleep, for: 21m}
  # It is 09:55, and becomes 09:38.
  - {at: 73m, fault: clock_back, for: 17m}

expect:
  jobs: {ticks: {missed: 6}}
  events:
    - {command: {line: tick}, from: 48m, before: 49m, times: 1}
    - {command: {line: tick}, from: 75m, before: 76m, times: 1}
