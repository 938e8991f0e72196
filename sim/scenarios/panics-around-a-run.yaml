about: The conversations panic as a run asks for its turn, and a run's own actor panics twice in a row. The first run still gets its turn, and the second fails once and says why.
lasts: 20m

config:
  jobs:
    - {id: think, schedule: "1 0 * * *", precheck: look, prompt: Think., notify: chief}
    - {id: twice, schedule: "5 0 * * *", precheck: look, command: never, notify: chief}
    - {id: gated, schedule: "10 0 * * *", precheck: look, prompt: Think., notify: chief}

commands:
  - {for: look, answers: [{text: Something., takes: 10s}]}

steps:
  - {at: 69s, fault: panic, on: conversations}
  - {at: 5m9s, fault: panic, on: scheduler}
  - {at: 5m9s, fault: panic, on: scheduler}
  - {at: 10m5s, fault: crash}

expect:
  faults: {panic: 3}
  jobs: {think: {success: 1, model_calls: 1}, twice: {failed: 1, commands: 0}, gated: {model_calls: 0}}
  events:
    - {run: {job: twice, failure: panic, summary: a panic inside Pippa cut the run short*}, before: 5m11s}
    - {run: {job: gated, failure: node_death}, before: 10m10s}
