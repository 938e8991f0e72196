about: >
  A server that fails on everything costs no message. One message that it always fails on is passed after five attempts,
  and given up on once another has got through.
lasts: 20m

config:
  coop: {tick: 1h}
  channels: {webhook: {url: "http://hook.invalid"}, push: webhook}

channels:
  - {when: Poison, answers: [{fault: channel_error, takes: 100ms}]}
  - answers: [{takes: 100ms}]

steps:
  - {fault: channel_error, for: 4m}
  - at: 0s
    report: {app: journal, name: "Feed {n}", status: failed, summary: Down.}
    every: 1s
    times: 3
    then:
      - {send: {id: msg-1}, before: 90s, times: 5}
      - {send: {id: msg-2}, before: 32s, times: 1}
      # Each of the others is tried in its turn, at the pace of a channel that keeps failing.
      - {send: {id: msg-3}, from: 90s, before: 100s, times: 1}
      - {send: {}, before: 5m, times: 8}
      - {delivery: {state: sent}, times: 3}

  - {at: 10m, report: {app: journal, name: Mail, status: failed, summary: Poison.}}
  - at: 10m1s
    report: {app: journal, name: Photos, status: failed, summary: Down.}
    then: [{send: {id: msg-5, outcome: sent}, from: 29s, before: 31s}, {delivery: {id: msg-4, state: undeliverable, attempts: 6}, before: 31s}]

  - {at: 15m, report: {app: journal, name: Notes, status: failed, summary: Poison.}, then: [{send: {id: msg-6}, times: 6}]}
  - at: 16m20s
    report: {app: journal, name: Music, status: failed, summary: Down.}
    then: [{send: {id: msg-7, outcome: sent}, before: 1s}, {delivery: {id: msg-6, state: undeliverable}, before: 1s}]

expect:
  outbox: {sent: 5, undeliverable: 2}
