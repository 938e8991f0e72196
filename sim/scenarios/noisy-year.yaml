about: >
  Fifty jobs and an app for a year, with a week-long model outage, a dead network, a flapping job, questions and snoozes.
  The owner looks twice a day. Every cause is told or listed and ends when it has gone, and no hour floods.
start: 2027-01-04T00:00
lasts: 365d

config:
  coop: {tick: 24h} # Coop is idle here, and its ticks would be most of the run.
  channels:
    telegram: {token_env: TELEGRAM_TOKEN, chat_id: 1234}
    push: telegram
  jobs:
    # Twenty that run in one hour of the night, so that a dead network fails them together.
    - {id: sync-photos, schedule: "0 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-mail, schedule: "2 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-calendar, schedule: "4 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-contacts, schedule: "6 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-notes, schedule: "8 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-music, schedule: "10 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-books, schedule: "12 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-feeds, schedule: "14 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-podcasts, schedule: "16 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-bookmarks, schedule: "18 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-bank, schedule: "20 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-receipts, schedule: "22 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-scans, schedule: "24 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-code, schedule: "26 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-wiki, schedule: "28 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-maps, schedule: "30 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-weather, schedule: "32 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-health, schedule: "34 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-recipes, schedule: "36 2 * * *", command: sync, notify: chief, push: true}
    - {id: sync-videos, schedule: "38 2 * * *", command: sync, notify: chief, push: true}
    # Fifteen that need the model: five every day, and ten once a week.
    - {id: brief-news, schedule: "0 7 * * *", prompt: Brief me., notify: chief, push: true}
    - {id: brief-inbox, schedule: "5 7 * * *", prompt: Brief me., notify: chief, push: true}
    - {id: brief-agenda, schedule: "10 7 * * *", prompt: Brief me., notify: chief, push: true}
    - {id: brief-markets, schedule: "15 7 * * *", prompt: Brief me., notify: chief, push: true}
    - {id: brief-papers, schedule: "20 7 * * *", prompt: Brief me., notify: chief, push: true}
    - {id: review-spending, schedule: "0 17 * * 0", prompt: Review it., notify: chief, push: true}
    - {id: review-reading, schedule: "5 17 * * 1", prompt: Review it., notify: chief, push: true}
    - {id: review-garden, schedule: "10 17 * * 2", prompt: Review it., notify: chief, push: true}
    - {id: review-fitness, schedule: "15 17 * * 3", prompt: Review it., notify: chief, push: true}
    - {id: review-travel, schedule: "20 17 * * 4", prompt: Review it., notify: chief, push: true}
    - {id: review-house, schedule: "25 17 * * 5", prompt: Review it., notify: chief, push: true}
    - {id: review-car, schedule: "30 17 * * 6", prompt: Review it., notify: chief, push: true}
    - {id: review-school, schedule: "35 17 * * 0", prompt: Review it., notify: chief, push: true}
    - {id: review-pantry, schedule: "40 17 * * 1", prompt: Review it., notify: chief, push: true}
    - {id: review-friends, schedule: "45 17 * * 2", prompt: Review it., notify: chief, push: true}
    # Ten weekly checks, of which one run in 23 is blocked.
    - {id: check-disk, schedule: "0 12 * * 0", command: check, notify: chief, push: true}
    - {id: check-certs, schedule: "5 12 * * 1", command: check, notify: chief, push: true}
    - {id: check-updates, schedule: "10 12 * * 2", command: check, notify: chief, push: true}
    - {id: check-smart, schedule: "15 12 * * 3", command: check, notify: chief, push: true}
    - {id: check-dns, schedule: "20 12 * * 4", command: check, notify: chief, push: true}
    - {id: check-ups, schedule: "25 12 * * 5", command: check, notify: chief, push: true}
    - {id: check-router, schedule: "30 12 * * 6", command: check, notify: chief, push: true}
    - {id: check-printer, schedule: "35 12 * * 0", command: check, notify: chief, push: true}
    - {id: check-firewall, schedule: "40 12 * * 1", command: check, notify: chief, push: true}
    - {id: check-logs, schedule: "45 12 * * 2", command: check, notify: chief, push: true}
    # One that flaps every Saturday, one with two causes, two that ask, and a reminder.
    - {id: vpn, schedule: "*/20 9-16 * * 6", command: vpn, notify: chief, push: true}
    - {id: backup, schedule: "30 3 * * *", command: backup, notify: chief, push: true}
    - {id: bills, schedule: "0 10 * * 1", command: bills, notify: chief, push: true}
    - {id: tidy, schedule: "0 11 1 * *", prompt: Tidy up., notify: chief, push: true}
    - {id: bins, schedule: "0 19 * * 2", remind: Put the bins out., notify: chief, push: true}

model:
  - {for: tidy, answers: [{receipt: question, summary: "Delete archive {n}?"}]}
  - answers: [{text: Nothing new., receipt: success, summary: Done.}]

commands:
  - {for: vpn, answers: [{text: No route to the peer, exit: 1}, {text: Up.}]}
  - {for: bills, answers: [{receipt: question, summary: "Pay bill {n}?"}, {text: Paid.}]}
  - {for: check, answers: [{text: Fine., times: 22}, {receipt: blocked, summary: It needs a password.}]}
  - for: backup
    answers:
      - {text: Done., times: 25}
      - {text: "The repo is locked, attempt {n}", exit: 1, times: 3}
      - {text: Repository corrupt, exit: 1, times: 2}

steps:
  # Each morning the owner puts off the oldest item. Each evening they answer, and close one item; on Sundays, all.
  - {at: 8h, every: 2d, snooze: 3d}
  - {at: 32h, every: 2d, snooze: 2h}
  - {at: 20h, every: 1d, answer: {job: bills, question: any, text: "Yes", now: true}}
  - {at: 20h, every: 1d, answer: {job: tidy, question: any, text: "No"}}
  - {at: 20h5m, every: 1d, ack: oldest}
  - {at: 6d20h6m, every: 7d, ack: all}

  # The app fails twice every tenth day, and is good each noon.
  - {at: 12h, every: 1d, report: {app: tidings, name: Feeds, status: success, summary: All read.}}
  - {at: 4h, every: 10d, report: {app: tidings, name: Feeds, status: failed, summary: Two feeds are down.}}
  - {at: 5h, every: 10d, report: {app: tidings, name: Feeds, status: failed, summary: Two feeds are down.}}

  - {at: 100d, fault: model_error, for: 7d}

  # With the network dead, commands, the model and Telegram all fail.
  - {at: 200d, fault: command_error, for: 2d}
  - {at: 200d, fault: model_error, for: 2d}
  - {at: 200d, fault: channel_down, for: 2d}

  - {at: 30d3h, every: 60d, fault: crash}

expect:
  most_failure_lines_in_an_hour: 1..12
  # Near the figures in docs/needs-you.md, so that the year cannot pass by being quiet.
  runs: 11900..12000
  master: {report_rows: 400..460}
  outbox: {sent: 430..500}
  held_back: 1..20
  returned: 1..100
