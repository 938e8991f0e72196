about: >
  A hand-over panics its receiver each time. The restarts come later and later, the third panic sets it aside, and the
  owner is told. After a quiet minute the delay starts again from the first.
lasts: 12m

config:
  channels: {webhook: {url: "http://hook.invalid", secret_env: HOOK}}
  jobs:
    - {id: note, schedule: every 5m, command: note, notify: webhook}

commands: [{answers: [{text: A note., takes: 10s}]}]

steps:
  - {at: 4m, every: 5m, fault: poisoned_handover, on: courier}

expect:
  master: {shows: [crashed it three times and was set aside]}
  events:
    - {handover: {panics: 2}, from: 310040ms, before: 310060ms, times: 1}
    - {set_aside: {}, from: 310140ms, before: 310160ms, times: 1}
    - {set_aside: {}, from: 610140ms, before: 610160ms, times: 1}
    - {send: {}, times: 0}
