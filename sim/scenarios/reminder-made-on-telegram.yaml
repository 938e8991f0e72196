about: A reminder is asked for on Telegram, with no push channel set, and arrives there.
start: 2027-03-01T08:00
lasts: 1h

config:
  channels:
    telegram: {token_env: TELEGRAM_TOKEN, chat_id: 1}

model:
  - when: via telegram
    answers:
      - {tool: schedule, arguments: '{"action": "add", "schedule": "at 2027-03-01T08:30", "remind": "Tea"}'}
      - {text: I will.}

steps:
  - {at: 1m, say: Remind me about tea., via: telegram}

expect:
  master: {report_rows: 1, shows: [It reports to telegram.]}
  # The answer, and then the reminder.
  outbox: {arrived: 2}
