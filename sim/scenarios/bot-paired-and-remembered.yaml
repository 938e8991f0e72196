about: >
  The bot answers each update once, and remembers its chat. A reply can be traced to its message for thirty days, and then
  the record goes.
lasts: 20m

config:
  coop: {tick: 1h}
  channels: {telegram: {token_env: TELEGRAM_TOKEN}}

steps:
  - request: {answer_update: {bot: 5, update: 1, pair: 1234, answers: [{channel: telegram, kind: answer, body: Paired.}]}}
    then: [{telegram_bot: {id: 5, chat_id: 1234, handled: [1]}}, {send: {notice: {body: Paired.}}}, {delivery_ref: {delivery_id: msg-1}}]
  - {at: 1m, fault: crash}
  - at: 2m
    request: {answer_update: {bot: 5, update: 1, pair: 1234, answers: [{channel: telegram, kind: answer, body: Paired.}]}}
    then: [{reply: {value: {chat_id: 1234}}}, {delivery: {}, times: 0}]
  - {at: 3m, fault: clock_forward, for: 29d, then: [{delivery: {}, removed: true, times: 0}]}
  - at: 6m
    request: {answer_update: {bot: 5, update: 2, answers: [{channel: telegram, kind: answer, body: No jobs yet.}]}}
    then: [{telegram_bot: {chat_id: 1234, handled: [1, 2]}}]
  - at: 8m
    fault: clock_forward
    for: 1d
    then: [{delivery: {id: msg-1}, removed: true}, {delivery_ref: {}, removed: true, times: 1}, {delivery: {id: msg-2}, removed: true, times: 0}]
  - {at: 12m, fault: clock_forward, for: 29d, then: [{delivery: {id: msg-2}, removed: true}]}

expect:
  outbox: {arrived: 2}
