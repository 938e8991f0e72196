about: What the owner is told on snoozing or reopening an item that has ended, whose cause has gone, or that has been opened anew.
lasts: 30m

config:
  jobs:
    - {id: backup, hook: true, command: backup, notify: chief}
    - {id: bills, hook: true, command: bills, notify: chief}

commands:
  - {for: backup, answers: [{exit: 1}, {}, {exit: 1}, {}, {exit: 1, times: 2}]}
  - {for: bills, answers: [{receipt: question, summary: "Pay bill {n}?"}]}

steps:
  - run_job: backup
  - {at: 1m, run_job: backup, then: [{attention: {id: need-1, state: cleared, closure: recovered}}, {run: {state: done, cleared: [need-1]}}]}
  - {at: 2m, request: {snooze: {id: need-1, for: 1h}}, then: [{reply: {refusal: conflict, error: "need-1 has ended (it recovered), so there is nothing to snooze"}}]}
  - {at: 3m, request: {reopen: {id: need-1}}, then: [{reply: {refusal: conflict, error: "need-1 ended by itself (it recovered)*"}}]}
  - {at: 4m, request: {acknowledge: {id: need-1}}, then: [{reply: {value: {state: cleared}}}, {attention: {}, times: 0}]}

  - {at: 5m, run_job: backup}
  - {at: 6m, ack: oldest}
  - {at: 7m, run_job: backup, then: [{attention: {id: need-2, state: acknowledged, gone_at: now}}]}
  - {at: 8m, request: {reopen: {id: need-2}}, then: [{reply: {refusal: conflict, error: "the cause of need-2 has gone since you closed it*"}}]}

  - {at: 9m, run_job: backup}
  - {at: 10m, ack: oldest}
  - {at: 11m, run_job: backup}
  - {at: 12m, request: {reopen: {id: need-3}}, then: [{reply: {refusal: conflict, error: need-4 is already open about the same thing}}]}

  - {at: 13m, run_job: bills, every: 10s, times: 2}
  - {at: 14m, request: {acknowledge: {id: need-5, answered: true}}, then: [{attention: {closure: answered}}]}
  - {at: 15m, request: {snooze: {id: need-5, for: 1h}}, then: [{reply: {error: "need-5 has ended (you answered it)*"}}]}
  - at: 16m
    request: {acknowledge_all: {job: backup}}
    then: [{reply: {value: 1}}, {attention: {id: need-4, state: acknowledged}}, {attention: {}, times: 1}]
  - {at: 17m, remove_job: bills, then: [{attention: {id: need-6, closure: job_removed}}]}
  - {at: 18m, request: {reopen: {id: need-5}}, then: [{reply: {error: "the cause of need-5 has gone*"}}]}
  - {at: 19m, request: {reopen: {id: need-6}}, then: [{reply: {error: "need-6 ended by itself (its job was removed)*"}}]}

  # The node itself lists an edit of the config that it refused, until the file loads.
  - at: 20m
    request: {tell_master_chief: {handover: {report: {source: "engine:config", name: Config, status: failed, summary: Refused., link: /, no_row: true}}}}
    then: [{attention: {id: need-7, seq: null}}, {reply: {to: TellMasterChief, error: null}}]
  - at: 21m
    request: {tell_master_chief: {handover: {recovery: {source: "engine:config", closure: mended}}}}
    then: [{attention: {id: need-7, closure: mended}}]

expect:
  needs: 0
