about: A watched page changes while the model is down. The change is kept until a run has dealt with it, and is told once.
lasts: 6h30m

config:
  jobs:
    - {id: price, schedule: every 1h, watch: page, prompt: Ask me whether to buy., retries: 2, retry_delay: 10m, notify: chief}

commands:
  - {for: page, answers: [{text: Price 40., times: 2}, {text: Price 35., times: 99}]}
model:
  - {for: price, when: Price 35, answers: [{receipt: question, summary: It fell to 35. Buy?}]}

steps:
  - {at: 175m, fault: model_error, for: 12m}
  - {at: 188m, fault: crash}

expect:
  master: {report_rows: 1, shows: It fell to 35}
  jobs: {price: {retried: 1, question: 1, noop: 5}}
