about: Runs that broke wait for their next try. The owner makes one now, cancels one, shortens a delay, lowers the retries and pauses a job, and slots in between are skipped.
lasts: 50m

config:
  max_concurrent_runs: 9
  jobs:
    - {id: by-hand, schedule: "1 0 * * *", command: fails, retries: 1, retry_delay: 20m, notify: chief}
    - {id: cancelled, schedule: "1 0 * * *", command: fails, retries: 1, retry_delay: 20m, notify: chief}
    - {id: shortened, schedule: "1 0 * * *", command: fails, retries: 1, retry_delay: 20m, notify: chief}
    - {id: lowered, schedule: "1 0 * * *", command: fails, retries: 3, retry_delay: 20m, notify: chief}
    - {id: paused, schedule: "1 0 * * *", command: fails, retries: 1, retry_delay: 5m, notify: chief}
    - {id: often, schedule: "1,6 0 * * *", command: fails, retries: 1, retry_delay: 7m, notify: chief}
    - {id: hooked, hook: true, command: second-time, retries: 1, retry_delay: 3m, notify: chief}
    - {id: dropped, hook: true, command: fails, retries: 1, retry_delay: 20m}

commands:
  - {for: fails, answers: [{text: No route., exit: 1, takes: 10s}]}
  - {for: second-time, answers: [{exit: 1, takes: 10s}, {takes: 10s, times: 9}]}

steps:
  - {at: 1m, hook: {job: hooked, body: First.}}
  - {at: 2m, hook: {job: hooked, body: Second.}}
  - {at: 1m, every: 1m, times: 2, hook: {job: dropped, body: "Number {n}."}}
  - {at: 2m20s, cancel_run: dropped}
  - {at: 3m, run_job: by-hand}
  - {at: 3m, cancel_run: cancelled}
  - {at: 3m, edit_job: {id: shortened, retry_delay: 10m}}
  - {at: 4m, edit_job: {id: lowered, retries: 0}}
  - {at: 5m, edit_job: {id: shortened, retry_delay: 30m}}
  - {at: 5m, pause_job: paused}
  - {at: 30m, resume_job: paused}
  - {at: 40m, read_jobs: true}

expect:
  master: {report_rows: 5}
  jobs: {by-hand: {commands: 2}, cancelled: {commands: 1}, shortened: {commands: 2}, lowered: {commands: 2}, paused: {commands: 2}, often: {commands: 2}}
  events:
    - run: {job: by-hand, manual: true, trigger: retry, retry: 1, gate: actionable}
    - {trigger: {job: shortened, not_before: "2027-03-01T00:11:10Z"}, from: 3m, before: 181s}
    - {command: {job: shortened}, from: 11m10s, before: 11m11s}
    - {command: {job: lowered}, from: 4m, before: 241s}
    - {command: {job: paused}, from: 30m, before: 1801s}
    - run: {job: often, state: skipped, summary: run-* was waiting to be tried again}
    - {command: {job: often}, from: 8m10s, before: 8m11s}
    - {command: {input: First.}, from: 4m10s, before: 4m11s}
    - {command: {input: Second.}, from: 4m20s, before: 4m21s}
    - {command: {input: Number 2.}, from: 2m20s, before: 2m21s}
    - run_shown: {job: often, gate: will_retry, why: "*nobody is told of this try: the job has retries, and the next was set for 7m later."}
    - run_shown: {job: often, trigger: retry, why: "It is try 2, after run-* broke.*"}
