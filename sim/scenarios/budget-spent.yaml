about: Two jobs spend the day's token budget. The owner is told once and can still talk, and the jobs go on tomorrow.
start: 2027-03-01T12:10
lasts: 12h10m

config:
  coop: {tick: 1h} # Coop is idle here, and its ticks would be most of the run.
  budget: {background_tokens_per_day: 10000}
  jobs:
    - {id: news, schedule: "0 * * * *", prompt: Read the news., notify: chief}
    - {id: mail, schedule: "30 * * * *", prompt: Read the mail., notify: chief}

model:
  - for: master
    answers: [{text: Still here.}]
  - answers: [{tokens: 3000, receipt: success}]

steps:
  - {at: "20:00", say: Are you there?}

expect:
  master: {report_rows: 1, shows: [budget, Still here.]}
  jobs: {news: {success: 2.., failed: 5..}}
