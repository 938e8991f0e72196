about: On a slow machine, the owner speaks in an app's conversation just as its ask is given a place. They still run one at a time.
lasts: 11m

config:
  coop: {tick: 1h}
  max_concurrent_asks: 1

model:
  - answers: [{takes: 3s}]

steps:
  - {fault: slow_actors, for: 10m}
  - {ask: {app: tidings, text: The brief, automated: true, conversation: "tidings:a"}, every: 20s, times: 30}
  - {at: 2s, ask: {app: tidings, text: The brief, automated: true, conversation: "tidings:b"}, every: 20s, times: 30}
  - {at: 5s, say: "What is this?", in: "tidings:b", every: 20s, times: 30}

expect:
  turns: {done: 90}
