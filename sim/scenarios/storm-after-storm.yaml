about: >
  A storm's item counts what it held back, opens again if more follows, and gives way to the next storm's. A question that joins
  failures which were held back still gets a line.
lasts: 30m

config:
  storm_lines: 1
  channels: {webhook: {url: "http://hook.invalid"}}
  jobs:
    - {id: first, hook: true, command: fails, notify: webhook}
    - {id: second, hook: true, command: second, notify: chief}
    - {id: third, hook: true, command: third, notify: chief}
    - {id: later, hook: true, command: fails, notify: chief}
    - {id: shards, hook: true, command: shards, notify: chief}

commands:
  - {for: fails, answers: [{exit: 1}]}
  - {for: second, answers: [{exit: 1}, {}]}
  - {for: third, answers: [{exit: 1}, {}]}
  - {for: shards, answers: [{receipt: failed, summary: "Shard {n} is lost.", times: 6}, {receipt: question, summary: "Rebuild?"}]}

steps:
  - run_job: first
  - at: 1m
    run_job: second
    then:
      - {attention: {id: need-2, held_back: true}}
      - {run: {telling: held_back}}
      # With no push channel, it goes where the storm's line went.
      - {send: {channel: webhook, notice: {text: "A storm of failures*", attention_id: need-3}}}
  - {at: 2m, run_job: third, then: [{attention: {id: need-3, count: 2}}]}
  - {at: 3m, run_job: second, then: [{attention: {id: need-3}, times: 0}]}
  - {at: 4m, run_job: third, then: [{attention: {id: need-3, closure: mended}}]}
  - {at: 5m, run_job: second, then: [{attention: {id: need-3, state: open, count: 3}}, {row: {conversation: master}, times: 0}]}
  - {at: 6m, request: {acknowledge: {id: need-3}}}
  - {at: 7m, run_job: third, then: [{attention: {id: need-3, state: acknowledged, count: 4}}]}
  - {at: 8m, request: {reopen: {id: need-3}}}

  - {at: 9m, fault: clock_forward, for: 2h}
  - {at: 10m, run_job: later, then: [{run: {telling: told}}]}
  - {at: 11m, run_job: shards, every: 10s, times: 6, then: [{attention: {id: need-3, closure: expired}}, {row: {conversation: master}, times: 1}]}
  - at: 13m
    run_job: shards
    then: [{attention: {held_back: false, status: question, count: 2}}, {row: {conversation: master, text: "*More needs you*"}}]

expect:
  master: {report_rows: 5}
