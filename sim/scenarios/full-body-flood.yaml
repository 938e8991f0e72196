about: >
  Three jobs notify the owner on Telegram.
  They once copied their whole result into Master Chief too, "inbox is empty" included.
incident: full-body-flood
lasts: 7d

config:
  coop: {tick: 1h} # Coop is idle here, and its ticks would be most of the run.
  timezone: Asia/Seoul
  channels:
    telegram: {token_env: TELEGRAM_TOKEN, chat_id: 1234}
  queues:
    herald: {url: "http://herald.invalid/drafts"}
    journal: {dir: drafts/journal}
  jobs:
    - {id: inbox, name: Inbox triage, schedule: "15 * * * *", prompt: Look through the new mail., notify: telegram, notify_on: always}
    - {id: herald, name: Herald, schedule: "0 8,20 * * *", prompt: Draft posts., queue: herald, notify: telegram, notify_on: always}
    - {id: journal, name: Journal, schedule: "30 22 * * *", prompt: Draft today's entry., queue: journal, notify: telegram, notify_on: always}

model:
  - for: inbox
    answers:
      - {text: "The inbox is empty.\n\nI looked in every folder.", tokens: 300, receipt: empty, summary: The inbox is empty., times: 99}
      - {text: "## Mail\n\nThe registrar wrote.", tokens: 900, receipt: question, summary: "Renew the domain for 1 or 5 years?"}
  # Both of these ask for approval every time. Only a new or revised draft is news.
  - for: herald
    answers:
      - {text: "## Drafts\n\nOne new post.", tokens: 1200, drafts: herald, receipt: approval_required, summary: A post waits for approval.}
      - {text: "## Drafts\n\nThe same posts still wait.", tokens: 1200, receipt: approval_required, summary: Posts wait for approval., times: 6}
  - for: journal
    answers:
      - {text: "## Entry\n\nA first draft.", tokens: 800, drafts: journal, receipt: success, summary: Drafted the entry.}
      - {text: "## Entry\n\nThe draft still waits.", tokens: 800, receipt: approval_required, summary: An entry waits., times: 5}
      - {text: "## Entry\n\nA better draft.", tokens: 800, revises: journal, receipt: approval_required, summary: The entry was revised.}

expect:
  master:
    report_rows: 5
    shows: "Inbox triage: Renew the domain for 1 or 5 years? [open]"
  jobs:
    inbox: {runs: 168, lines: 1}
    herald: {runs: 14, lines: 2, noop: 12}
    journal: {runs: 7, lines: 2, noop: 5}
