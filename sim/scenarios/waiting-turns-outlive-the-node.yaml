about: >
  Turns that wait survive a crash and a stop, and then run in the order that they came. A node that is stopping finishes the turn
  in hand and starts no other.
lasts: 15m

model:
  - answers: [{takes: 5m}, {takes: 5s, times: 6}]

steps:
  - say: Think hard.
  - {at: 10s, say: "Question {n}", every: 1s, times: 3}
  - at: 1m
    fault: crash
    then:
      - {turn: {text: Think hard., state: interrupted}}
      - {turn: {text: Question 1, state: done}, before: 8s}
      - {turn: {text: Question 3, state: done}, from: 16s}

  - {at: 5m, say: "Request {n}", every: 1s, times: 2}
  - {at: 5m2s, fault: stop, for: 1m}
  - at: 5m3s
    say: Hello
    in: notes
    then:
      - {turn: {text: Request 1, state: done}, before: 10s}
      - {turn: {state: running}, before: 1m, times: 0}
      - {turn: {state: done}, from: 1m, times: 2}

expect:
  turns: {done: 6, interrupted: 1}
