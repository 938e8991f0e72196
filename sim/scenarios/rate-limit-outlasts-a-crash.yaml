about: The service asks for forty seconds of rest. Neither a restart nor the owner's retry cuts that short.
lasts: 5m

config:
  channels: {webhook: {url: "http://hook.invalid"}, push: webhook}

channels:
  - answers: [{fault: channel_rate_limit, takes: 1s}, {takes: 1s}, {takes: 20s}]

steps:
  - report: {app: journal, name: Sync, status: failed, summary: Down.}
  - {at: 5s, fault: crash}
  - {at: 20s, outbox: retry}
  # A send that a crash cuts short counts as uncertain.
  - {at: 1m, report: {app: journal, name: Mail, status: failed, summary: Down.}}
  - {at: 1m10s, fault: crash, then: [{delivery: {id: msg-2, state: uncertain, error: the node stopped while it was being sent}}]}
  - {at: 4m, request: {metrics: pippa_sends}, then: [{reply: {value: pippa_sends_total webhook uncertain 1}}]}

expect:
  events:
    - {send: {id: msg-1}, before: 41s, times: 1}
    - {send: {id: msg-1, outcome: sent}, before: 42s}
