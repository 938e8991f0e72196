about: A job that has failed and recovered three times is removed. The first failure of a new job with its id is not called flapping.
lasts: 11m

commands:
  - answers: [{exit: 1}, {}]

steps:
  - {add_job: {id: sync, schedule: every 1m, command: sync, notify: chief}}
  - {at: 6m30s, remove_job: sync}
  - {at: 8m, add_job: {id: sync, schedule: every 2m, command: sync, notify: chief}}

expect:
  events:
    - {attention: {id: need-4, state: open}}
    - {attention: {flapping: true}, before: 11m, times: 0}
