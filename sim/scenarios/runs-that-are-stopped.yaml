about: Runs are cancelled or time out at each stage. Work that is stopped keeps what it printed, work that had just finished stands, and nothing starts after the stop.
lasts: 30m

config:
  max_concurrent_runs: 9
  queues: {herald: {url: "http://herald.invalid"}}
  jobs:
    - {id: hangs, schedule: "1 0 * * *", command: hangs, timeout: 2m, notify: chief}
    - {id: deaf, schedule: "1 0 * * *", command: deaf, timeout: 2m, notify: chief}
    - {id: just-done, schedule: "1 0 * * *", command: just-done, timeout: 2m, notify: chief}
    - {id: slow-gate, schedule: "1 0 * * *", precheck: slow-gate, command: never, timeout: 2m, notify: chief}
    - {id: slow-model, schedule: "1 0 * * *", prompt: Think., timeout: 2m, notify: chief}
    - {id: cancelled, schedule: "1 0 * * *", command: hangs, notify: chief}
    - {id: cancelled-turn, schedule: "1 0 * * *", prompt: Think., notify: chief}
    - {id: first-wins, schedule: "1 0 * * *", command: deaf, timeout: 2m, notify: chief}
    - {id: in-snapshot, schedule: "10 0 * * *", command: never, queue: herald, notify: chief}
    - {id: no-answer, schedule: "15 0 * * *", command: minute, queue: herald, notify: chief}
    - {id: last-snapshot, schedule: "20 0 * * *", command: quick, queue: herald, timeout: 90s, notify: chief}
    - {id: killed-then-read, schedule: "23 0 * * *", command: hangs, queue: herald, timeout: 1m, notify: chief}

commands:
  - {for: hangs, answers: [{text: Half way., takes: 1h, killed: dies}]}
  - {for: deaf, answers: [{takes: 1h}]}
  - {for: just-done, answers: [{text: Made it., takes: 1h, killed: had_finished}]}
  - {for: slow-gate, answers: [{text: Go., takes: 1h, killed: had_finished}]}
  - {for: minute, answers: [{takes: 1m}]}
  - {for: quick, answers: [{takes: 1s}]}
model:
  - answers: [{fault: model_hang}]

steps:
  - {at: 90s, run_job: hangs}
  - {at: 100s, read_jobs: true}
  - {at: 2m, cancel_run: cancelled}
  - {at: 2m, cancel_run: cancelled-turn}
  - {at: 182s, cancel_run: first-wins}
  - {at: 9m, fault: queue_hang, for: 70s}
  - {at: 10m20s, cancel_run: in-snapshot}
  - {at: 14m, fault: queue_hang, for: 61s}
  - {at: 19m, fault: queue_hang, for: 130s}
  - {at: 23m59s, fault: queue_hang, for: 3s}
  - {at: 28m, read_jobs: true}

expect:
  events:
    - reply: {to: RunJob, refusal: conflict, error: "run-* of this job is still running*"}
    - run_shown: {job: hangs, why: "It is still running*"}
    - {run: {job: hangs, failure: timeout, summary: timed out after 2m}, from: 3m, before: 181s}
    - run_shown: {job: hangs, output: "Half way.\nfailed: timed out after 2m"}
    - {run: {job: deaf, failure: timeout}, from: 185s, before: 186s}
    - run: {job: just-done, status: success}
    - run: {job: slow-gate, failure: timeout}
    - {run: {job: slow-model, failure: timeout, summary: timed out after 2m}, before: 182s}
    - {run: {job: cancelled, status: skipped, summary: cancelled by the owner}, before: 121s}
    - {turn: {conversation: "cron:job:cancelled-turn", state: cancelled}, before: 121s}
    - run_shown: {job: cancelled-turn, status: skipped, why: "You cancelled the run.\n*"}
    - {run: {job: first-wins, failure: timeout}}
    - {run: {job: killed-then-read, failure: timeout, queue: {after: {error: it did not answer*}}}, from: 25m}
    - {run: {job: in-snapshot, status: skipped, queue: null}, before: 621s}
    - run: {job: no-answer, status: unknown, queue: {before: {error: it did not answer within a minute}, after: {error: null}}}
    - run: {job: last-snapshot, status: unknown, failure: null}
    - {command: {line: never}, times: 0}
