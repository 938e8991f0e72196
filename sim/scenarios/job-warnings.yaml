about: The config loses a channel and a queue that stored jobs name, and gains a job whose id is taken. Each job says what is wrong with it, and can still be paused.
lasts: 30m

config:
  channels: {telegram: {token_env: BOT, chat_id: 1}, push: telegram}
  queues: {herald: {url: "http://herald.invalid"}}
  jobs:
    - {id: mute, schedule: daily, command: c}
    - {id: bygone, schedule: "at 2027-02-01T09:00", command: c, notify: chief}

steps:
  - add_job: {id: pushed, schedule: daily, command: c, notify: chief, push: true}
  - add_job: {id: sent, schedule: daily, command: c, notify: telegram}
  - add_job: {id: drafts, schedule: daily, command: c, queue: herald, notify: chief}
  - add_job: {id: tea, schedule: daily, remind: Tea., notify: chief}
  - add_job: {id: twin, schedule: daily, command: stored, notify: chief}
  - {at: 1m, read_jobs: true}
  - {at: 2m, edit_config: {channels: {}, queues: {}, jobs: [{id: twin, schedule: every 10m, command: filed, notify: chief}]}}
  - {at: 3m, pause_job: sent}
  - {at: 3m, run_job: drafts}
  - {at: 3m, run_job: twin}
  - {at: 4m, read_jobs: true}
  - {at: 5m, request: {remove_job: {id: twin}}}

expect:
  events:
    - job_shown: {id: mute, warnings: [{kind: cannot_reach_owner, message: "*notify is missing*"}]}
    - job_shown: {id: bygone, warnings: [{kind: expired, message: "*2027-02-01 09:00:00 UTC, is in the past*"}]}
    - job_shown:
        id: pushed
        warnings: null
        dry_run: {destinations: [{status: failed, line: true, push: telegram}, {status: success, gate: quiet_status, line: false, push: null}]}
    - job_shown: {id: sent, dry_run: {destinations: [{status: success, notify: telegram}, {status: noop, notify: null}]}}
    - job_shown: {id: tea, dry_run: {destinations: '[{"status":"question","gate":"actionable","line":true}]'}}
    - job_shown: {id: pushed, warnings: [{message: "push is true, but pippa.yaml has no channels.push"}]}
    - job_shown: {id: sent, paused: true, warnings: [{kind: missing_setting, message: "notify: *"}]}
    - job_shown: {id: twin, home: store, warnings: [{kind: also_in_file}]}
    - run: {job: drafts, status: unknown, queue: {before: {error: it is no longer under queues in pippa.yaml}}}
    - {command: {line: stored}, times: 1}
    - {job: {job: {id: twin}, home: file}, from: 5m, before: 301s}
    - {command: {line: filed}, before: 30m, times: 2}
