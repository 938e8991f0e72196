about: >
  The node dies with a good run's recovery on its way, and stays down for longer than keep_output. The output expires only once
  Master Chief has finished the run.
lasts: 30m

config:
  coop: {tick: 1h}
  keep_output: 1m
  jobs:
    - {id: backup, hook: true, command: backup, notify: chief}

commands:
  - answers: [{exit: 1}, {text: Done.}]

steps:
  - {run_job: backup, every: 7m, times: 4}
  - {at: 30s, fault: crash_after_commit, on: expiry, for: 2m, every: 7m, times: 4}
  - {at: 1m, run_job: backup, every: 7m, times: 4}

expect:
  restarts: 4
  events:
    - {run: {state: done, output_expired: true}, times: 4}
