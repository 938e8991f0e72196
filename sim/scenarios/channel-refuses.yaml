about: The channel will not take a job's message for five minutes. The model ran once, and only the send is retried.
lasts: 1h

config:
  channels:
    telegram: {token_env: TELEGRAM_TOKEN, chat_id: 1234}
  jobs:
    - {id: digest, schedule: "10 0 * * *", prompt: Write the digest., notify: telegram}

steps:
  - {at: 10m, fault: channel_error, for: 5m}

expect:
  model_calls: 1
  outbox: {attempts: 3.., arrived: 1, sent: 1}
