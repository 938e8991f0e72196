about: >
  Messages that were given up on share one item in Needs you, until the owner has retried or dropped the last. A message
  that waits can be dropped too, but not one that is being sent.
lasts: 30m

config:
  coop: {tick: 1h}
  channels: {telegram: {token_env: TELEGRAM_TOKEN, chat_id: 1234}, push: telegram}

channels:
  - {when: Too long, answers: [{fault: channel_refusal, times: 2}, {takes: 1s}]}
  - {when: Slow, answers: [{takes: 5m}]}
  - {when: Lost, answers: [{fault: channel_uncertain, times: 3}, {takes: 1s}]}
  - {when: Odd, answers: [{fault: channel_refusal}]}

steps:
  - report: {app: journal, name: "Feed {n}", status: failed, summary: Too long.}
    every: 10s
    times: 2
    then: [{attention: {id: need-2, name: Undelivered by telegram, seq: null, count: 2, text: "*answered 400"}}]
  - {at: 1m, fault: crash, then: [{attention: {}, times: 0}, {send: {}, times: 0}]}
  - {at: 2m, request: {metrics: pippa_outbox}, then: [{reply: {value: pippa_outbox_given_up telegram 2}}]}
  - at: 3m
    request: {retry_deliveries: {id: msg-1}}
    then: [{reply: {value: 1}}, {delivery: {id: msg-1, state: sent, attempts: 2, error: null}}, {attention: {}, times: 0}]
  - {at: 4m, request: {retry_deliveries: {id: msg-1}}, then: [{reply: {refusal: conflict, error: msg-1 has been sent already}}]}
  - {at: 4m20s, request: {drop_deliveries: {id: msg-1}}, then: [{reply: {refusal: conflict}}]}
  - {at: 4m40s, request: {drop_deliveries: {id: msg-9}}, then: [{reply: {refusal: not_found}}]}
  - at: 5m
    request: {drop_deliveries: {id: msg-2}}
    then: [{delivery: {id: msg-2}, removed: true}, {delivery_body: {id: msg-2}, removed: true}, {attention: {id: need-2, closure: mended}}]

  - {at: 6m, report: {app: journal, name: Photos, status: failed, summary: Slow.}}
  - {at: 6m10s, report: {app: journal, name: "Album {n}", status: failed, summary: Down.}, every: 1s, times: 3}
  - {at: 7m, request: {drop_deliveries: {id: msg-3}}, then: [{reply: {refusal: conflict, error: "msg-3 is being sent at this moment*"}}]}
  - {at: 8m, request: {drop_deliveries: {id: msg-5}}}
  - {at: 9m, outbox: drop, then: [{reply: {value: 0}}, {send: {id: msg-4}}, {send: {id: msg-5}, times: 0}, {send: {id: msg-6}}]}

  - {at: 13m, report: {app: journal, name: Mail, status: failed, summary: Lost.}, then: [{delivery: {state: uncertain, uncertain: 3, ended_at: now}}]}
  - {at: 15m, outbox: retry, then: [{delivery: {id: msg-7, state: sent, attempts: 4}}, {attention: {name: Undelivered by telegram, closure: mended}}]}

  # The news of this one is set aside, and the next start lists it after all.
  - {at: 17m, fault: poisoned_handover, on: conversations}
  - {at: 18m, report: {app: journal, name: Notes, status: failed, summary: Odd.}, then: [{attention: {name: Undelivered by telegram}, times: 0}]}
  - {at: 20m, fault: stop, then: [{attention: {name: Undelivered by telegram, state: open}, times: 1}]}

expect:
  outbox: {sent: 6}
