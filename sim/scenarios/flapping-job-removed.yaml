about: A job's own message says that it is flapping. Removing the job ends its item at once, and a new job of that name starts afresh.
lasts: 20m

config:
  channels: {webhook: {url: "http://hook.invalid"}}

commands:
  - answers: [{text: No route., exit: 1}, {text: Fine.}]

steps:
  - add_job: {id: ping, hook: true, command: ping, notify: webhook, notify_on: actionable}
  - {at: 1m, run_job: ping, every: 20s, times: 6}
  - {at: 4m, run_job: ping, then: [{send: {notice: {body: "It is flapping*No route.*", attention_id: need-4}}}, {run: {telling: flapping}}]}
  - {at: 5m, run_job: ping, then: [{run: {state: done, kept_open: [need-4], cleared: null}}]}
  - {at: 6m, remove_job: ping, then: [{attention: {id: need-4, closure: job_removed}}]}
  - {at: 7m, add_job: {id: ping, hook: true, command: ping, notify: webhook, notify_on: actionable}}
  - {at: 8m, run_job: ping, then: [{run: {telling: told}}]}

expect:
  master: {report_rows: 5}
