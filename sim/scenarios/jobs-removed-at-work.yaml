about: Jobs are removed while they fail, wait and run. Their items close, one that is back in the file within a week has its state, and one that is back later, or made anew, starts clean.
lasts: 8d1h

config:
  coop: {tick: 1h}
  max_concurrent_runs: 1
  queues: {herald: {url: "http://herald.invalid"}}
  jobs:
    - &away {id: away, schedule: "at 2027-03-01T00:10", command: away, queue: herald, notify: chief}
    - &late {id: late, hook: true, command: late, notify: chief}
    - &held {id: held, schedule: yearly, command: held, notify: chief}
    - {id: taken, schedule: yearly, watch: page, hook: true, paused: true, command: taken, notify: chief}

commands:
  - {for: away, answers: [{drafts: herald, takes: 2m}, {}]}
  - {for: fails, answers: [{text: Broken., exit: 1}]}
  - {for: vague, answers: [{text: "CRON_OUTCOME: maybe"}]}

steps:
  - add_job: {id: failing, schedule: yearly, command: fails, notify: chief}
  - add_job: {id: vague, schedule: "1-3 0 1 3 *", command: vague, notify: chief}
  - add_job: {id: waiting, schedule: yearly, command: never, notify: chief}
  - {at: 4m, run_job: failing}
  - {at: 5m, answer: {job: failing, text: For the old job., now: false}}
  - {at: 5m, pause_job: held}
  - {at: 5m, pause_job: late}
  - {at: 6m, hook: {job: late}}
  - {at: 6m, hook: {job: taken}}
  - {at: 7m, remove_job: vague}
  - {at: 7m, remove_job: failing}
  - {at: 9m, fault: queue_hang, for: 61s}
  - {at: 10m10s, run_job: waiting}
  - {at: 10m20s, remove_job: waiting}
  - {at: 10m30s, edit_config: {jobs: []}}
  - {at: 15m, add_job: {id: taken, hook: true, command: taken, notify: chief}}
  - {at: 15m, add_job: {id: failing, schedule: yearly, command: mended, notify: chief}}
  - {at: 16m, run_job: failing}
  - {at: 20m, edit_config: {jobs: [*away, *held]}}
  - {at: 21m, run_job: away}
  - {at: 22m, edit_job: {id: held, paused: true}}
  - {at: 23m, edit_job: {id: held, paused: false}}
  - {at: 30m, fault: crash, for: 8d}
  - {at: 8d40m, edit_config: {jobs: [*late]}}

expect:
  events:
    - {attention: {job: failing, closure: job_removed}, before: 8m}
    - {attention: {job: vague, closure: job_removed}, before: 8m}
    - run: {job: waiting, state: skipped, summary: the job was removed before its turn came}
    - {job_removed: {record: {job: {id: taken}}}, removed: true, from: 15m, before: 16m}
    - command: {line: mended, answers: null}
    - {job_removed: {record: {job: {id: away}}}, removed: true, from: 20m, before: 21m}
    # The draft that it made while it was out of the file is still announced.
    - run: {job: away, manual: true, status: approval_required, queue: {carried: true}}
    - {job: {job: {id: held, paused: true}}, from: 20m, before: 21m}
    - {job: {job: {id: held, paused: false}}, from: 23m, before: 24m}
    - {trigger: {job: late}, removed: true, from: 8d}
    - {job: {job: {id: late, paused: false}, created_at: now}, from: 8d}
    - {command: {line: never}, times: 0}
    - {command: {line: late}, times: 0}
    - {command: {line: taken}, times: 0}
