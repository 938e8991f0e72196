about: However a turn from a Telegram topic ends, the owner hears of it in that topic, and whoever waits for it is told what to do.
lasts: 15m

config:
  channels: {telegram: {token_env: TELEGRAM_TOKEN, chat_id: 1234}}

model:
  - answers: [{text: Hello., takes: 1s}, {fault: model_cut}, {takes: 5m, times: 3}, {text: Still here.}]

steps:
  - request: {submit_turn: {spec: {id: a, conversation: master, origin: owner, text: Hello, doorway: {source: telegram, topic: 7}}}}
    then:
      - {send: {notice: {kind: answer, topic: 7, turn_id: a, body: Hello.}}}
      - {turn: {state: done, tokens: {output: 2}}}
      - {usage: {conversation: master, output: 2}}
  - at: 1m
    say: Go on.
    via: telegram
    then:
      - {model_call: {request: {messages: [{text: Hello.}, {text: "*Go on.*"}]}}}
      - {send: {notice: {body: "All was going well*This answer is incomplete: *"}}}
  - {at: 2m, say: Delete it all., via: telegram}
  - {at: 3m, cancel: master, then: [{send: {notice: {body: Stopped.}}}]}
  - at: 4m
    say: Think.
    via: telegram
    then: [{model_call: {request: {messages: [{text: "*Delete it all.*no longer stands*"}]}}}]
  - at: 5m
    fault: crash
    then: [{turn: {state: interrupted, failure: node_death}}, {send: {notice: {body: "No answer: the node stopped while this turn was running"}}}]
  - {at: 6m, request: {submit_turn: {spec: {id: b, conversation: master, origin: owner, text: Think., doorway: {source: telegram}}, wait: true}}}
  - {at: 7m, fault: panic, on: conversations}
  - at: 8m
    say: "Are you there?"
    then:
      - {reply: {refusal: unavailable, error: "the node stopped waiting for turn b*"}}
      - {send: {notice: {turn_id: b, body: "No answer: an actor panicked*"}}}

expect:
  turns: {done: 2, failed: 1, cancelled: 1, interrupted: 2}
