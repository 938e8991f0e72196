about: A job fails every other run for five hours. Its fourth line says that it is flapping, and that item ends after six good hours.
lasts: 12h

config:
  coop: {tick: 1h} # Coop is idle here, and its ticks would be most of the run.
  channels:
    telegram: {token_env: TELEGRAM_TOKEN, chat_id: 1234}
    push: telegram
  jobs:
    - {id: ping, schedule: every 20m, command: ping, notify: chief, push: true}

steps:
  - {at: 15m, every: 40m, times: 8, fault: command_error, for: 10m}

expect:
  master: {report_rows: 4, shows: It is flapping}
  folded: 4
  outbox: {sent: 4}
  needs: 0
