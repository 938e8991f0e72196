about: The owner acknowledges the line about a spent budget. Its cause lasts until midnight, so it can be reopened.
lasts: 5m

config:
  budget: {background_tokens_per_day: 1}
  jobs: [{id: brief, schedule: every 1d, prompt: Brief me., notify: chief}]

steps:
  - {at: 1m, run_job: brief}
  - {at: 2m, ack: all}
  - {at: 3m, request: {reopen: {id: need-1}}}

expect:
  events: [{attention: {source: "engine:budget", state: open}, from: 3m}]
