about: >
  With room for one automated ask, conversations get it in the order that they asked. The owner waits for none of them, and
  a place is not lost to a cancel or a panic.
lasts: 20m

config:
  coop: {tick: 1h}
  max_concurrent_asks: 1

model:
  - {when: What is this, answers: [{takes: 50s}]}
  - answers: [{takes: 1m}]

steps:
  - {at: 0s, ask: {app: tidings, text: A1, automated: true, conversation: "tidings:a"}}
  - {at: 1s, ask: {app: tidings, text: B1, automated: true, conversation: "tidings:b"}}
  - {at: 2s, ask: {app: tidings, text: A2, automated: true, conversation: "tidings:a"}}
  - {at: 3s, ask: {app: tidings, text: C1, automated: true, conversation: "tidings:c"}}
  - {at: 4s, ask: {app: tidings, text: D1, automated: true, conversation: "tidings:d"}}
  - {at: 5s, ask: {app: tidings, text: B2, automated: true, conversation: "tidings:b"}}
  - {at: 10s, cancel: "tidings:c"}
  - {at: 20s, say: "What is this?", in: "tidings:d", then: [{turn: {origin: owner, state: running}, before: 1s}]}

  - {at: 10m, ask: {app: tidings, text: A3, automated: true, conversation: "tidings:a"}}
  - {at: 10m1s, ask: {app: tidings, text: B3, automated: true, conversation: "tidings:b"}}
  - {at: 10m2s, ask: {app: tidings, text: C3, automated: true, conversation: "tidings:c"}}
  - {at: 10m5s, fault: panic, on: conversations}
  - at: 10m10s
    say: "What is this?"
    in: "tidings:a"
    then: [{turn: {text: A3, state: interrupted, failure: panic}}, {turn: {text: B3, state: running}, before: 1s}]
  - {at: 10m20s, edit_config: {max_concurrent_asks: 2}, then: [{turn: {text: C3, state: running}, before: 1s}]}

expect:
  events:
    - {turn: {text: B1, state: running}, from: 1m, before: 1m5s}
    - {turn: {text: A2, state: running}, from: 2m, before: 2m5s}
    - {turn: {text: D1, state: running}, from: 3m, before: 3m5s}
    - {turn: {text: B2, state: running}, from: 4m, before: 4m5s}
    - {turn: {text: C1, state: running}, times: 0}
