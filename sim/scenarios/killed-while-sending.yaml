about: The node dies just after an outcome's commit, and again in mid-send. The message is repeated only once it is uncertain.
lasts: 30m

config:
  channels:
    telegram: {token_env: TELEGRAM_TOKEN, chat_id: 1234}
  jobs:
    - {id: domain, schedule: "5 0 * * *", command: check-domain, notify: telegram}

commands:
  - answers: [{text: It expires on Friday., receipt: question, summary: Renew the domain?}]

channels:
  - answers: [{fault: crash}, {}]

steps:
  - {fault: crash_after_commit, on: handover}

expect:
  restarts: 2
  jobs: {domain: {commands: 1, lines: 1}}
  outbox: {arrived: 2, sent: 1}
