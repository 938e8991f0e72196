about: >
  The line about a spent budget comes once for each limit. Its item ends when the limit is changed, even while the node
  is down, or else at midnight.
start: 2027-03-01T23:30
lasts: 40m

config:
  coop: {tick: 1h}
  budget: {background_tokens_per_day: 10}
  jobs:
    - {id: news, hook: true, prompt: Read., notify: chief}

steps:
  - {run_job: news, then: [{attention: {id: need-1, gone_at: "2027-03-02T00:00:00Z"}}]}
  - {at: 1m, run_job: news, then: [{run: {telling: already_told, attention_id: need-1}}, {attention: {}, times: 0}]}
  - {at: 2m, edit_config: {owner: Sam}, then: [{attention: {}, times: 0}]}
  - {at: 3m, fault: stop, for: 2m}
  - {at: 4m, edit_config: {budget: {background_tokens_per_day: 20}}, then: [{attention: {id: need-1, closure: mended}}]}
  - {at: 7m, run_job: news, then: [{attention: {id: need-2, state: open}}]}
  - {at: 8m, edit_config: {budget: null}, then: [{attention: {id: need-2, closure: mended}}]}
  - {at: 9m, edit_config: {budget: {background_tokens_per_day: 30}}}
  - {at: 10m, run_job: news, then: [{attention: {id: need-3, closure: expired}, from: 20m, before: 20m5s}]}

expect:
  master: {report_rows: 3}
  needs: 0
