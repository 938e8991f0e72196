about: Part two of three gets a 429, and another message always gets a 400. Sending resumes at part two, and nothing is blocked.
lasts: 30m

config:
  channels:
    telegram: {token_env: TELEGRAM_TOKEN, chat_id: 1234}
  jobs:
    - {id: poison, schedule: "5 0 * * *", command: bad-markup, notify: telegram}
    - {id: essay, schedule: "6 0 * * *", command: long-text, notify: telegram}

commands:
  - {for: bad-markup, answers: [{text: Never accepted.}]}
  - {for: long-text, answers: [{text: A long result., tokens: 2500}]}

channels:
  - {when: Never accepted, answers: [{fault: channel_refusal}]}
  - {parts: 3, answers: [{}, {fault: channel_rate_limit}, {}, {}]}

expect:
  outbox: {attempts: 5, arrived: 3, sent: 1, undeliverable: 1}
