about: A project's work conflicts, fails and passes. Only a passing commit can be closed as done, unless the owner overrides, and nothing changes while it lands.
lasts: 16m
config:
  coop:
    tick: 20s
    projects: {site: {repo: /site, check: make test, workers: [builder]}}
commands:
  - {for: make test, answers: [takes: 10s]}
  - {for: git land, answers: [takes: 10s]}

steps:
  - coop:
      - {add_item: {item: {title: Work, project: blog}}, refused: 'invalid: there is no project "blog"; coop.projects has site'}
      - add_item: {item: {title: Fix the redirect}}
      - edit_item: {id: item-1, patch: {project: site}}
      - enroll: {worker: outsider}
      - await_inbox: {worker: outsider, wait: 50s, or_ready: true}
      - {claim_item: {worker: outsider}, refused: "not_found: no item is ready"}
      - {claim_item: {worker: outsider, item: item-1}, refused: "forbidden: item-1 belongs to the project site, and outsider is not one of its workers"}
      - {move_item: {item: item-1, to: outsider}, refused: outsider is not one of its workers}
      - {take_item: {worker: builder, item: item-1}, refused: "forbidden: item-1 belongs to the project site"}
    then: [{reply: {to: AwaitInbox}, from: 49s}, {coop_obligation: {due_at: now}, from: 1s, times: 0}]
  - at: 1m
    coop:
      - enroll: {worker: builder}
      - claim_item: {worker: builder}
      - {edit_item: {id: item-1, patch: {project: ""}}, refused: "conflict: item-1 is being worked on; release it before changing its project"}
      - {report_work: {item: item-1, report: {kind: final, text: Done.}}, refused: "its final report needs commit: commit the work on pippa/item-1-1"}
      - {report_work: {item: item-1, report: {kind: final, text: Done., commit: --force-with-lease}}, refused: "invalid: commit must be a commit's full hexadecimal name"}
      - report_work: {item: item-1, report: {kind: progress, text: Half of it., commit: c0}}
      - {decide: {decisions: [{item: item-1, action: close}]}, refused: "no final report stands; override closes it all the same"}
      - report_work: {item: item-1, report: {kind: final, text: Done., commit: c1}}
      - report_work: {item: item-1, report: {kind: final, text: Really done., commit: c1}}
      - {decide: {decisions: [{item: item-1, action: close}]}, refused: c1aaaaaaaa has not been checked}
    then:
      - {coop_binding: {checkout: {project: site, repo: /site, base: main, branch: pippa/item-1-1}}}
      - {check: "c1*", times: 1}
      - {coop_verification: {result: passed, files: [main.go], commit: "c1*"}}
      - {coop_event: {action: verify, actor: engine, reason: the check passed with c1aaaaaaaa merged onto main at aaaaaaaaaa}}
      - {coop_obligation: {cause: final, report: report-2, due_at: now}}
  - at: 2m
    coop:
      - report_work: {item: item-1, report: {kind: final, text: Still done., commit: c1}}
      - {decide: {decisions: [{item: item-1, action: close, evidence: {source: report-1, quote: Half}}]}, refused: the evidence is about another commit than c1aaaaaaaa}
      - {decide: {decisions: [{item: item-1, action: close, override: true, evidence: {quote: Nowhere}}]}, refused: evidence.quote is not in}
      - decide: {decisions: [{item: item-1, action: close}]}
    then: [{check: null, times: 0}, {coop_obligation: {cause: final, report: report-4}}, {land: null, times: 1}]
  - at: 125s
    coop:
      - {decide: {decisions: [{item: item-1, action: close}]}, refused: "conflict: item-1 is closed already, and waits to land"}
      - {decide: {decisions: [{item: item-1, action: close, override: true}]}, refused: "conflict: item-1 is landing at this moment"}
      - {decide: {decisions: [{item: item-1, action: release}]}, refused: "conflict: item-1 is landing at this moment"}
      - {edit_item: {id: item-1, patch: {body: More.}}, refused: "conflict: item-1 is landing at this moment"}
    then:
      - {coop_event: {action: land, reason: "c1aaaaaaaa is on main, in *"}}
      - {coop_verification: {landing: landed, outdated: null}}
      - {tidy: pippa/item-1-1, times: 1}
  - at: 3m
    coop:
      - add_item: {item: {title: Port the importer, project: site}}
      - claim_item: {worker: builder}
      - {report_work: {item: item-2, report: {kind: final, text: Done., commit: d1}}, finds: conflict}
    then: [{coop_envelope: {state: queued, returned: "The engine sent this back: d1aaaaaaaa has a merge conflict with main at *, in main.go.*CONFLICT in main.go"}}]
  # A new report answers what was sent back, accepted or not.
  - at: 4m
    coop: [{report_work: {item: item-2, report: {kind: final, text: Done., commit: d2}}, finds: unusable}]
    then:
      - {coop_envelope: {id: envelope-1, state: withdrawn}, before: 1s}
      - {coop_envelope: {returned: "*d2aaaaaaaa is no change that can be merged onto main*"}}
  - at: 5m
    coop: [{report_work: {item: item-2, report: {kind: final, text: Done., commit: d3}}, finds: failed}]
    then:
      - {coop_obligation: {cause: check_failed, parked: true}}
      - {attention: {summary: "It failed verification 3 times; the last time, the check failed with d3aaaaaaaa*"}}
  - at: 6m
    coop:
      - {decide: {decisions: [{item: item-2, action: close}]}, refused: "cannot be closed as done: the check failed"}
      - reply_to_item: {item: item-2, text: Skip the slow test.}
    then: [{coop_envelope: {state: queued, returned: "The owner has replied.*"}}, {coop_binding: {unread: {replies: [reply-1]}}}]
  - at: 7m
    coop:
      - {report_work: {item: item-2, report: {kind: final, text: Done., commit: d4}}, finds: conflict}
      - decide: {decisions: [{item: item-2, action: close, override: true, reason: It is fine.}]}
    then:
      - {coop_envelope: {state: withdrawn}, times: 0}
      - {reply: {to: Decide, value: [{action: override, reason: "d4aaaaaaaa lands without a passing verification: It is fine."}, {action: close}]}}
      - {attention: {summary: "It cannot land, even on your word: d4aaaaaaaa has a merge conflict*"}}
      - {land: null, times: 0}
  - at: 8m
    coop:
      - {report_work: {item: item-2, report: {kind: final, text: Done., commit: d5}}, finds: failed}
      - decide: {decisions: [{item: item-2, action: close, override: true}]}
    then: [{coop_verification: {result: failed, overridden: true, landing: landed}}, {coop_item: {id: item-2, state: done}}]
  - at: 9m
    coop:
      - add_item: {item: {title: Nothing to commit, project: site}}
      - decide: {decisions: [{item: item-3, action: close, override: true, reason: It was done by hand.}]}
    then:
      - {coop_event: {action: override, reason: "done with no verification, and nothing landed: It was done by hand."}}
      - {coop_item: {id: item-3, state: done}}
  # Work that turns out not to be finished loses its check.
  - at: 10m
    coop:
      - add_item: {item: {title: Write the notes, project: site}}
      - claim_item: {worker: builder}
      - report_work: {item: item-4, report: {kind: final, text: Done., commit: e1}}
      - report_work: {item: item-4, report: {kind: blocked, text: One file is missing.}}
      - report_work: {item: item-4, report: {kind: final, text: Done., commit: e2}}
    then:
      - {coop_verification: {commit: "e1*", result: dropped, outdated: true}}
      - {coop_verification: {commit: "e2*", result: passed}, before: 11s}
