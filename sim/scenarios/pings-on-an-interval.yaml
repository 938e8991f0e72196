about: A job that expects a ping every hour counts from the last one. It then becomes a hook, which gets another address, and a run that was waiting when a job lost its action does nothing.
lasts: 4h

config:
  coop: {tick: 1h}
  max_concurrent_runs: 1

commands:
  - {for: slow, answers: [{takes: 5m}]}

steps:
  - add_job: {id: beat, schedule: every 1h, expect: true, grace: 5m, notify: chief}
  - add_job: {id: slow, schedule: daily, command: slow, notify: chief}
  - add_job: {id: moved, schedule: daily, command: here, notify: chief}
  - {at: 40m, ping: {job: beat}}
  - {at: 3h, ping: {job: beat, signal: start}}
  - {at: 181m, edit_job: {id: beat, expect: false, grace: null, hook: true, command: beat}}
  - {at: 182m, hook: {job: beat}}
  - {at: 190m, run_job: slow}
  - {at: 191m, run_job: moved}
  - {at: 192m, edit_job: {id: moved, command: null, expect: true}}

expect:
  jobs: {beat: {failed: 2, success: 2}}
  events:
    - {run: {job: beat, failure: late, summary: "no ping came within 5m of Mon 1 Mar 01:40 UTC"}, from: 105m, before: 106m}
    - {run: {job: beat, failure: late, summary: "*02:40 UTC"}, from: 165m, before: 166m}
    - {job: {job: {id: beat, hook: true}, ping_started: null}, before: 182m}
    - {run: {job: moved, status: skipped, summary: the job no longer has an action}, before: 196m}
