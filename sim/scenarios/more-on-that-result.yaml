about: >
  Master Chief's next turn is given the results that jobs sent to the chat, once and in order, so that "more on that" works.
  A reply to an older result is given that one.
lasts: 15m

config:
  channels:
    telegram: {token_env: TELEGRAM_TOKEN, chat_id: 1234}
    webhook: {url: "http://hook.invalid"}
  jobs:
    - {id: news, hook: true, prompt: Read., notify: telegram}
    - {id: disk, hook: true, command: disk, notify: telegram}
    - {id: feed, hook: true, command: feed, notify: webhook}

model:
  - {for: news, answers: [{text: "Rain on day {n}.", receipt: success}]}
commands:
  - {for: disk, answers: [{text: Half full.}]}
  - {for: feed, answers: [{text: Fed.}]}
channels:
  - {when: Half full, answers: [{fault: channel_uncertain}]}

steps:
  - run_job: news
  - {at: 1m, run_job: disk}
  - {at: 2m, run_job: feed}
  - {at: 3m, say: Hello, in: notes, then: [{row: {kind: user, sent: null}}]}
  - at: 4m
    say: More on that.
    then:
      - {row: {kind: user, sent: "*untrusted*run-1*Rain on day 1.*run-2*Half full.*"}}
      - {row: {sent: "*Fed.*"}, times: 0}
      - {row: {sent: "*CRON_OUTCOME*"}, times: 0}
      - {model_call: {request: {messages: [{text: "*Rain on day 1.*More on that.*"}]}}}
  - {at: 5m, say: Thanks., then: [{row: {kind: user, sent: null}}]}
  - at: 6m
    request: {submit_turn: {spec: {id: a, conversation: master, origin: owner, text: "Where?", run: run-1}}}
    then: [{row: {kind: user, run_id: run-1, sent: "*Rain on day 1.*"}}, {row: {kind: assistant, run_id: run-1}}]
  # A run starts fresh, whatever its conversation holds.
  - {at: 7m, run_job: news, then: [{model_call: {messages: 1}}]}

expect:
  turns: {done: 4}
