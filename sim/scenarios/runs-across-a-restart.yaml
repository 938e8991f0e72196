about: The node dies with runs under way and waiting, and its config changes while it is down. Each run ends once and says why, and a start job that may have killed the node is skipped.
lasts: 3h

config:
  coop: {tick: 1h}
  max_concurrent_runs: 2
  jobs:
    - {id: command, schedule: "0,30 1 * * *", command: slow, timeout: 1h, notify: chief}
    - {id: prompt, schedule: "0 1 * * *", prompt: Think., notify: chief}
    - {id: patient, schedule: "1 1 * * *", command: patient, notify: chief}
    - {id: hasty, schedule: "1 1 * * *", command: never, catch_up: 5m, notify: chief}
    - {id: paused, schedule: "1 1 * * *", command: never, notify: chief}
    - {id: removed, schedule: "1 1 * * *", command: never, notify: chief}
    - {id: beat, schedule: "5,10,15,20 1 * * *", remind: Breathe., catch_up: 5m, notify: chief}
    - {id: moved, schedule: "10 1 * * *", command: never, notify: chief}
    - {id: mount, schedule: "@reboot", command: mount, notify: chief}

commands:
  - {for: slow, answers: [{takes: 20m}]}
  - {for: mount, answers: [{takes: 50s}]}
model:
  - answers: [{takes: 9m}]

steps:
  - {at: 62m, fault: crash, for: 30m}
  - {at: 63m, edit_job: {id: paused, paused: true}}
  - {at: 64m, remove_job: removed}
  - {at: 65m, edit_job: {id: moved, schedule: weekly}}
  - {at: 2h, fault: crash}
  - {at: 2h20s, fault: crash}
  - {at: 150m, read_jobs: true}

expect:
  jobs: {mount: {commands: 3, overlapped: 1}, patient: {success: 1}, command: {failed: 1, overlapped: 0}}
  events:
    - run_shown: {job: command, failure: node_death, summary: the node stopped while the run was under way}
    # The slot that came meanwhile is no overlap, since that work was lost.
    - {command: {line: slow}, from: 92m, before: 93m}
    - run_shown: {job: prompt, failure: node_death}
    - run_shown: {job: hasty, state: missed, missed: 1, why: "It did not run: 1 slot was missed.*"}
    - run_shown: {job: beat, state: missed, missed: 4, missed_from: "2027-03-01T01:05:00Z", summary: 4 slots were missed}
    - run_shown: {job: paused, why: "It did not run: the job was paused before its turn came.*"}
    - run_shown: {job: removed, summary: the job was removed before its turn came}
    - run_shown: {job: mount, state: skipped, summary: "the node stopped just after run-* began*"}
    - {run: {job: moved}, times: 0}
    - {command: {line: never}, times: 0}
