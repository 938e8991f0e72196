about: The owner tries to reopen the item of a storm after a later storm has had one. It is refused, so two are never open.
lasts: 20m
config:
  storm_lines: 1
  jobs:
    - {id: first, hook: true, command: fails, notify: chief}
    - {id: second, hook: true, command: breaks, notify: chief}
commands:
  - {for: fails, answers: [{exit: 1}]}
  - {for: breaks, answers: [{exit: 1, times: 2}, {}, {exit: 1}]}
steps:
  - {at: 1m, hook: {job: first}}
  - {at: 2m, hook: {job: second}}
  - {at: 3m, ack: all}
  - {at: 4m, hook: {job: first}}
  - {at: 5m, hook: {job: second}, every: 1m, times: 2}
  - {at: 8m, reopen: true}
  - {at: 9m, hook: {job: second}}
expect:
  refused: {conflict: 1}
