about: A paused job is sent more deliveries than may wait. The one too many is refused, and all go with the job. A job that is made anew during a run does not inherit that run's next try.
lasts: 10m

commands:
  - {for: fails, answers: [{exit: 1, takes: 1m}]}

steps:
  - add_job: {id: flooded, hook: true, paused: true, command: never}
  - add_job: {id: remade, hook: true, command: fails, retries: 1, notify: chief}
  - {at: 1s, every: 10ms, times: 1001, hook: {job: flooded}}
  - {at: 20s, remove_job: flooded}
  - {at: 1m, hook: {job: remade}}
  - {at: 70s, remove_job: remade}
  - {at: 80s, add_job: {id: remade, hook: true, command: fails, retries: 1, notify: chief}}

expect:
  refused: {too_many: 1}
  jobs: {flooded: {runs: 0}, remade: {commands: 1, retried: 0, lines: 1}}
