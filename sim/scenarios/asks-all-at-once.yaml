about: An app sends 60 automated asks within ten seconds. Four run at a time, the budget is never passed, and the owner can still talk.
lasts: 10m

config:
  budget: {background_tokens_per_day: 20000}
  models: {default: {name: scripted, base_url: "http://model.invalid", max_output_tokens: 2500}}

model:
  - for: master
    answers: [{text: Still here.}]
  - answers: [{tokens: 2000, takes: 30s}]

steps:
  - {at: 1m, ask: {app: tidings, text: The brief, automated: true, conversation: "tidings:a"}, every: 1s, times: 10}
  - {at: 1m, ask: {app: tidings, text: The brief, automated: true, conversation: "tidings:b"}, every: 1s, times: 10}
  - {at: 1m, ask: {app: tidings, text: The brief, automated: true, conversation: "tidings:c"}, every: 1s, times: 10}
  - {at: 1m, ask: {app: tidings, text: The brief, automated: true, conversation: "tidings:d"}, every: 1s, times: 10}
  - {at: 1m, ask: {app: tidings, text: The brief, automated: true, conversation: "tidings:e"}, every: 1s, times: 10}
  - {at: 1m, ask: {app: tidings, text: The brief, automated: true, conversation: "tidings:f"}, every: 1s, times: 10}
  - {at: 1m5s, say: Are you there?}

expect:
  model_calls: 8..11
  master: {report_rows: 1, shows: [budget, Still here.]}
