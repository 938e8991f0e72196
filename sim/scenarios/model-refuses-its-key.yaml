about: The model refuses its key, twice. Each outage is one line and one message for all the jobs, and ends when the model answers.
lasts: 5h

config:
  coop: {tick: 1h} # Coop is idle here, and its ticks would be most of the run.
  channels:
    telegram: {token_env: TELEGRAM_TOKEN, chat_id: 1234}
    push: telegram
  jobs:
    - {id: quiet, schedule: "5 * * * *", prompt: Read., notify: chief}
    - {id: news, schedule: "10 * * * *", prompt: Read., notify: chief, push: true}
    - {id: mail, schedule: "15 * * * *", prompt: Read., notify: telegram, notify_on: actionable}

steps:
  - {at: 1m, fault: model_refusal, for: 90m}
  - {at: 3h, fault: model_refusal, for: 30m}

expect:
  master: {report_rows: 2}
  outbox: {sent: 2}
  needs: 0
