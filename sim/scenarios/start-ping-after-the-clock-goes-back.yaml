about: Work starts, the clock goes back two hours, and the work starts again and never ends. It is late after its grace, and not two hours on.
lasts: 15m

config:
  jobs:
    - {id: nas, expect: true, schedule: every 1h, grace: 5m, notify: chief}

steps:
  - {at: 3m, ping: {job: nas, signal: start}}
  - {at: 4m, fault: clock_back, for: 2h}
  - {at: 7m, ping: {job: nas, signal: start}}

expect:
  events:
    - {run: {failure: late}, from: 12m, before: 13m}
