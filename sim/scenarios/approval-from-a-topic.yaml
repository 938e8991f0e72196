about: >
  A call outside Master Chief asks for approval in the Telegram topic that it came from. It is decided once, a lasting approval holds
  until it is revoked, and no request outlives its turn.
lasts: 20m

config:
  shell: true
  channels: {telegram: {token_env: TELEGRAM_TOKEN, chat_id: 1234}}

model:
  - {when: "Is the disk full", answers: [{tool: shell, arguments: '{"command": "df"}'}, {text: That is all., takes: 90s}]}
  - answers: [{tool: shell, arguments: '{"command": "reboot"}'}]

steps:
  - request: {submit_turn: {spec: {id: a, conversation: notes, origin: owner, text: "Is the disk full?", doorway: {source: telegram, topic: 7}}}}
    then: [{send: {notice: {kind: approval, name: shell, body: "*df*", topic: 7, attention_id: "approval-*"}}}]
  - {at: 30s, request: {snooze: {id: approval, for: 1h}}, then: [{reply: {refusal: invalid, error: "*is a tool call, and its turn cannot wait*"}}]}
  - at: 1m
    request: {approve: {id: approval, always: true}}
    then: [{reply: {value: {state: acknowledged, approval: {tool: shell}}}}, {approval: {}, removed: true}, {grant: {tool: shell, at: now}}, {tool: {}}]
  - {at: 1m30s, request: {approve: {id: approval}}, then: [{reply: {refusal: not_found, error: "no tool call waits under*"}}]}

  - {at: 3m, say: "Is the disk full now?", in: notes, then: [{tool: {}}, {approval: {}, times: 0}]}
  - {at: 5m, request: {revoke_grant: {id: grant}}, then: [{reply: {value: {tool: shell}}}, {grant: {}, removed: true}]}
  - {at: 5m30s, request: {revoke_grant: {id: grant}}, then: [{reply: {refusal: not_found}}]}
  - {at: 6m, say: "Is the disk full yet?", in: notes, then: [{approval: {}}]}
  - {at: 7m, request: {acknowledge: {id: approval}}, then: [{row: {consent: declined}}, {reply: {to: Acknowledge, value: {state: acknowledged}}}]}
  - {at: 7m30s, request: {acknowledge: {id: approval}}, then: [{reply: {refusal: not_found, error: "there is no item*"}}]}

  - {at: 9m, say: Make it faster., in: notes}
  - {at: 10m, cancel: notes, then: [{approval: {}, removed: true}]}
  - {at: 11m, say: Make it faster., in: notes}
  - {at: 12m, fault: crash, then: [{approval: {}, removed: true}, {turn: {state: interrupted}}]}

  - {at: 14m, report: {app: journal, name: Drafts, status: approval_required, summary: Two drafts wait.}}
  - {at: 15m, request: {approve: {id: need-1}}, then: [{reply: {refusal: invalid, error: "need-1 is a report and not a tool call*"}}]}

expect:
  tools: {ran: 2}
