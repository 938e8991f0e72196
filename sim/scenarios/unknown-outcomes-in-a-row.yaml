about: A job whose outcomes stay unknown is listed once, through a restart, until it is removed. A job that flaps and a report that is set aside say so when asked why.
lasts: 40m

config:
  jobs:
    - {id: flaps, schedule: "1-10 0 * * *", command: flaps, notify: chief}
    - {id: poison, schedule: "33 0 * * *", command: fails, notify: chief}

commands:
  - {for: vague, answers: [{text: "CRON_OUTCOME: maybe"}]}
  - {for: flaps, answers: [{exit: 1}, {}]}
  - {for: fails, answers: [{exit: 1}]}

steps:
  - add_job: {id: vague, schedule: "12-14,20 0 * * *", command: vague, notify: chief}
  - {at: 15m, fault: crash}
  - {at: 25m, remove_job: vague}
  - {at: 32m, fault: poisoned_handover, on: conversations, skip: 1}
  - {at: 38m, read_jobs: true}

expect:
  events:
    - {attention: {job: vague, state: open}, from: 14m, before: 15m}
    - {attention: {job: vague, state: open}, from: 15m, times: 0}
    - {attention: {job: vague, closure: job_removed}, from: 25m}
    - run_shown: {job: flaps, why: "*one line said that it is flapping*"}
    - run_shown: {job: flaps, why: "*The job is flapping, so need-* stays open until it has been good for six hours."}
    - run_shown: {job: poison, why: "*Its report kept crashing Master Chief's actor and was set aside*"}
