about: >
  After a burst of talk, snoozes and edits of the config, conversations that are not in use leave memory and no timers pile up.
  Master Chief stays for as long as a snooze runs.
lasts: 30m

config:
  coop: {tick: 1h}
  channels: {telegram: {token_env: TELEGRAM_TOKEN, chat_id: 1234}}

steps:
  - report: {app: journal, name: Sync, status: failed, summary: The disk is full.}
  - {at: 1s, say: Hello, in: notes}
  - {at: 5s, request: {snooze: {id: need-1, for: 15m}}, every: 1s, times: 30}
  - {at: 10s, say: Hello, in: plans, via: telegram, every: 10s, times: 40}
  - {at: 20s, edit_config: {owner: Sam}, every: 1s, times: 30}
  - {at: 2m5s, request: {metrics: pippa_conversations}, then: [{reply: {value: pippa_conversations_in_memory 3}}]}
  - {at: 6m5s, request: {metrics: pippa_conversations}, then: [{reply: {value: pippa_conversations_in_memory 2}}]}
  - {at: 14m, request: {metrics: pippa_conversations}, then: [{reply: {value: pippa_conversations_in_memory 1}}]}
  - {at: 22m, request: {metrics: pippa_conversations}, then: [{reply: {value: pippa_conversations_in_memory 0}}]}
  - {at: 23m, say: Hello again, in: notes, then: [{row: {conversation: notes, seq: 3}}]}
  - {at: 29m, request: {metrics: pippa_conversations}, then: [{reply: {value: pippa_conversations_in_memory 0}}]}

expect:
  returned: 1
  turns: {done: 42}
