about: The owner closes a failure that came two hundred times and more. Its output expires in small commits, a second apart.
lasts: 10m

config:
  coop: {tick: 1h}
  jobs:
    - {id: probe, hook: true, command: probe, notify: chief}

commands:
  - answers: [{exit: 1, takes: 100ms}]

steps:
  - {run_job: probe, every: 1s, times: 203}
  - {at: 4m, ack: all}
  - {at: 5m, fault: clock_forward, for: 2d}
  - at: 6m
    edit_config: {keep_failed_output: 1d}
    then: [{run: {output_expired: true}, before: 1s, times: 200}, {run: {output_expired: true}, before: 2s, times: 203}]

expect:
  master: {report_rows: 1}
