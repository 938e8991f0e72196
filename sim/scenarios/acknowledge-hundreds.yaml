about: >
  The owner's scripts, which have no hourly limit, open more items than one commit closes.
  One request finds a job's item behind them, and another closes them all.
lasts: 10m

config:
  coop: {tick: 1h}
  jobs:
    - {id: backup, hook: true, command: backup, notify: chief}

commands:
  - answers: [{exit: 1}]

steps:
  - {report: {app: owner, name: "Host {n}", status: failed, summary: Down.}, every: 100ms, times: 255}
  - {at: 30s, run_job: backup}
  - {at: 40s, request: {acknowledge_all: {job: backup}}, then: [{reply: {to: AcknowledgeAll, value: 1}}, {attention: {}, times: 1}]}
  - {at: 1m, ack: all, then: [{reply: {to: AcknowledgeAll, value: 255}}]}
  - {at: 9m, request: {metrics: pippa_conversations}, then: [{reply: {value: pippa_conversations_in_memory 0}}]}

expect:
  needs: 0
