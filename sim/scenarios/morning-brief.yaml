about: >
  Tidings, a news app, sends its daily brief through the Ask door.
  It once looked like the owner speaking, so every morning Master Chief got the job's prompt
  and a 26,000-token reply, which every later turn replayed.
incident: morning-brief
lasts: 7d

config:
  coop: {tick: 1h} # Coop is idle here, and its ticks would be most of the run.
  timezone: Asia/Seoul
  models:
    default: {base_url: "http://model.invalid/v1", name: scripted, context_tokens: 400000, max_output_tokens: 32000}

model:
  - when: Write the morning brief
    answers:
      - {text: "Good morning. Here is everything that happened overnight.", tokens: 26000, takes: 3m}
  - answers:
      - text: Nothing is on until three.

steps:
  - at: "06:00"
    every: 1d
    ask: {app: tidings, automated: true, conversation: "tidings:brief", text: "Write the morning brief from today's 140 articles."}
  - at: "09:00"
    every: 1d
    say: What is on today?
  # The app also tries Master Chief by name, once.
  - at: 2027-03-07T18:00
    ask: {app: tidings, automated: true, conversation: master, text: "Write the evening digest."}

expect:
  master: {user_rows: 7, assistant_rows: 7, report_rows: 0}
  model_calls: 14
  refused: {conflict: 1}
