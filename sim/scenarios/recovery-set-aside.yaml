about: The news that a job has recovered is set aside, so its failure stays open. The job's next good run clears it.
lasts: 10m

config:
  jobs:
    - {id: backup, hook: true, command: backup, notify: chief}

commands:
  - answers: [{exit: 1}, {text: Done., times: 3}]

steps:
  - run_job: backup
  - {at: 1m, fault: poisoned_handover, on: conversations, skip: 1}
  - {at: 2m, run_job: backup, then: [{set_aside: {handover: {recovery: {source: "job:backup"}}}}, {attention: {id: need-1}, times: 0}]}
  - {at: 4m, run_job: backup, then: [{attention: {id: need-1, closure: recovered}}]}
  - {at: 6m, run_job: backup, then: [{handover: {recovery: {}}, times: 0}]}

expect:
  master: {report_rows: 2, shows: set aside}
  needs: 1
