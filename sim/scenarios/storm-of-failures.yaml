about: Six jobs fail together, and two lines make a storm. The rest are listed, a question gets through, and all of it ends by itself.
lasts: 2h30m

config:
  coop: {tick: 1h} # Coop is idle here, and its ticks would be most of the run.
  channels:
    telegram: {token_env: TELEGRAM_TOKEN, chat_id: 1234}
    push: telegram
  storm_lines: 2
  jobs:
    - {id: sync-a, schedule: "10 * * * *", command: sync, notify: chief, push: true}
    - {id: sync-b, schedule: "10 * * * *", command: sync, notify: chief, push: true}
    - {id: sync-c, schedule: "10 * * * *", command: sync, notify: chief, push: true}
    - {id: sync-d, schedule: "10 * * * *", command: sync, notify: chief, push: true}
    - {id: sync-e, schedule: "10 * * * *", command: sync, notify: chief, push: true}
    - {id: sync-f, schedule: "10 * * * *", command: sync, notify: chief, push: true}
    - {id: bills, schedule: "20 0 * * *", command: bills, notify: chief, push: true}

commands:
  - {for: bills, answers: [{receipt: question, summary: "Pay the bill?"}]}

steps:
  - {at: 9m, fault: command_error, for: 5m}

expect:
  master: {report_rows: 4, shows: [A storm of failures, "Pay the bill?"]}
  held_back: 4
  outbox: {sent: 4}
  needs: 1
