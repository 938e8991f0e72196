about: The node is asked to stop with one turn running and one waiting. The first finishes, and the second runs after the restart.
lasts: 2m

model: [{answers: [{text: Done., takes: 3s}]}]

steps:
  - {at: 10s, every: 1s, times: 2, say: "Question {n}"}
  - {at: 12s, fault: stop}

expect:
  turns: {done: 2, interrupted: 0}
  events:
    - {turn: {text: Question 1, state: done}, before: 14s}
    - {turn: {text: Question 2, state: running}, before: 32s, times: 0}
