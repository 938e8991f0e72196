about: >
  Turns queue behind a slow one. They can be awaited, cancelled and repeated, up to the limits on waiting turns and on
  those who wait, and an id that was refused is still free.
lasts: 12m

config:
  coop: {tick: 1h}

model:
  - {when: Think hard, answers: [{text: At last., takes: 9m}]}
  - answers: [{text: Done., takes: 100ms}]

steps:
  - request: {submit_turn: {spec: {id: slow, conversation: master, origin: owner, text: Think hard., doorway: {source: cli}}}}
  - at: 10s
    request: {submit_turn: {spec: {id: slow, conversation: master, origin: owner, text: Think hard.}}}
    then: [{reply: {value: {state: running, doorway: {source: cli}}}}, {turn: {}, times: 0}]
  - {at: 20s, request: {submit_turn: {spec: {id: second, conversation: master, origin: owner, text: Never mind.}}}}
  - {at: 30s, request: {await_turn: {conversation: master, id: second}}, then: [{reply: {}, times: 0}]}
  - at: 40s
    request: {cancel_turn: {conversation: master, id: second}}
    then: [{reply: {to: AwaitTurn, value: {state: cancelled}}}, {reply: {to: CancelTurn, value: {state: cancelled, first_seq: null}}}]
  - {at: 50s, request: {cancel_turn: {conversation: master, id: second}}, then: [{reply: {value: {state: cancelled}}}, {turn: {}, times: 0}]}
  - {at: 60s, request: {await_turn: {conversation: notes, id: slow}}, then: [{reply: {refusal: not_found}}]}

  - {at: 2m, say: More, every: 100ms, times: 65, then: [{reply: {refusal: too_many, error: "64 turns are waiting in master*"}, times: 1}]}
  - {at: 3m, request: {submit_turn: {spec: {id: late, conversation: master, origin: owner, text: Late.}}}, then: [{reply: {refusal: too_many}}]}
  - {at: 3m10s, request: {submit_turn: {spec: {id: late, conversation: notes, origin: owner, text: Late.}}}, then: [{turn: {id: late, state: done}}]}
  # One id is on its way to two conversations at once. The full one's refusal is not the other's.
  - {at: 4m, request: {submit_turn: {spec: {id: both, conversation: master, origin: owner, text: Both.}}}, every: 1s, times: 8}
  - {at: 4m, request: {submit_turn: {spec: {id: both, conversation: notes, origin: owner, text: Both.}}}, every: 1s, times: 8}
  - {at: 5m, request: {submit_turn: {spec: {conversation: notes, origin: owner, text: No id.}}}, then: [{turn: {id: "turn-*", state: done}}]}
  - {at: 5m10s, request: {submit_turn: {spec: {conversation: plans, origin: owner, text: No id.}}}, then: [{turn: {id: "turn-*", state: done}}]}

  - at: 8m30s
    request: {await_turn: {conversation: master, id: slow}}
    every: 100ms
    times: 257
    then:
      - {reply: {refusal: unavailable, error: "*ask for it by its id"}, times: 1}
      - {reply: {to: AwaitTurn, value: {reply: At last.}}, times: 257}

expect:
  events:
    - {row: {text: Never mind.}, times: 0}
    - {reply: {refusal: too_many, request: {spec: {conversation: notes}}}, times: 0}
    - {turn: {conversation: master, state: done}, times: 65}
