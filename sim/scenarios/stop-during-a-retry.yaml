about: The node is asked to stop while a turn waits to try its model again. The turn finishes first.
lasts: 2m

model:
  - answers: [{fault: model_error, takes: 100ms, times: 2}, {text: Four., takes: 100ms}]

steps:
  - {at: 10s, say: What is two and two?}
  - {at: 11s, fault: stop}

expect:
  restarts: 1
  model_calls: 3
  turns: {done: 1, interrupted: 0}
