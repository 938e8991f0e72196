about: >
  The owner snoozes a failing backup three times.
  A new cause brings it back, then the time does, across a crash, and then a good run ends it.
lasts: 9h

config:
  coop: {tick: 1h} # Coop is idle here, and its ticks would be most of the run.
  channels:
    telegram: {token_env: TELEGRAM_TOKEN, chat_id: 1234}
    push: telegram
  jobs:
    - {id: backup, schedule: every 1h, command: backup, notify: chief, push: true}

commands:
  - for: backup
    answers:
      - {text: "The repo is locked, attempt {n}", exit: 1, times: 3}
      - {text: Repository corrupt, exit: 1, times: 4}
      - {text: Done., times: 9}

steps:
  - {at: 70m, snooze: 1d}
  - {at: 4h10m, snooze: 80m}
  - {at: 4h30m, fault: crash}
  - {at: 6h10m, ack: all}
  - {at: 6h20m, reopen: true}
  - {at: 6h30m, snooze: 1d}

expect:
  master: {report_rows: 1}
  snoozed: 3
  returned: 2
  outbox: {sent: 3}
  needs: 0
