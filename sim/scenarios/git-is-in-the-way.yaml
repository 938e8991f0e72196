about: The repository cannot be read, the checkout is dirty, and the project leaves the config. The owner is told once of each, and the engine keeps trying, across stops.
lasts: 30m
config:
  coop:
    tick: 10s
    projects: {site: {repo: /site, check: make test, workers: [builder]}}
commands:
  - {for: make test, answers: [takes: 5s]}
  - {for: git land, answers: [takes: 5s]}
  - {for: git tidy, answers: [takes: 5s]}

steps:
  - {fault: git_outage, for: 150s}
  - at: 5s
    coop:
      - add_item: {item: {title: Fix the redirect, project: site}}
      - enroll: {worker: builder}
      - claim_item: {worker: builder}
      - report_work: {item: item-1, report: {kind: final, text: Done., commit: c1}}
    then:
      - {check: null, times: 4}
      - {coop_verification: {result: pending, obstacle: the repository cannot be read}}
      - {handover: {report: {summary: "It cannot be checked yet, and will be tried again: the repository cannot be read"}}, times: 1}
      - {coop_verification: {result: passed, obstacle: null}}
      - {attention: {source: "coop:item-1", state: cleared, closure: mended}}
      - {coop_item: {told: null}, from: 3m}
  - {at: 4m, fault: dirty_checkout, for: 100s}
  - at: 245s
    coop: [decide: {decisions: [{item: item-1, action: close}]}]
    then:
      - {coop_verification: {landing: wanted, obstacle: "main is checked out*"}}
      - {handover: {report: {summary: "It cannot land yet, and will be tried again: main is checked out*"}}, times: 1}
      - {land: null, times: 3}
      - {check: null, times: 0}
      - {attention: {source: "coop:item-1", closure: mended}}
      - {coop_verification: {landing: landed, obstacle: null}}
  - {at: 8m, coop: [add_item: {item: {title: Port the importer, project: site}}, claim_item: {worker: builder}]}
  - {at: 9m, edit_config: {coop: {tick: 10s}}}
  - at: 545s
    coop: [report_work: {item: item-2, report: {kind: final, text: Done., commit: d1}}]
    then: [{check: null, times: 0}, {attention: {summary: "*coop.projects in the config lacks site"}}]
  - at: 10m
    edit_config: {coop: {tick: 10s, projects: {site: {repo: /site, check: make test, workers: [builder]}}}}
    then: [{coop_verification: {result: passed}}]
  # A stop starts nothing new, and the next start goes on with the queue.
  - at: 12m
    coop:
      - add_item: {item: {title: Write the notes, project: site}}
      - claim_item: {worker: builder}
      - report_work: {item: item-2, report: {kind: final, text: Done., commit: d2}}
      - report_work: {item: item-3, report: {kind: final, text: Done., commit: e1}}
  - at: 722s
    fault: stop
    for: 1m
    then: [{coop_verification: {commit: "d2*", result: passed}, before: 5s}, {check: null, before: 1m, times: 0}, {check: "e1*", times: 1}]
  # What fails during a stop may have failed because of it, so nobody is told, and it is tried again.
  - {at: 15m, fault: git_outage, for: 30s}
  - at: 905s
    coop:
      - decide: {decisions: [{item: item-2, action: abandon}]}
      - report_work: {item: item-3, report: {kind: final, text: Done., commit: e2}}
  - at: 907s
    fault: stop
    for: 1m
    then:
      - {handover: {report: {source: "coop:item-3"}}, times: 0}
      - {tidy: pippa/item-2-1, from: 1m, times: 1}
      - {coop_verification: {commit: "e2*", result: passed}}
  # Branches are removed one at a time, and one that cannot be is left.
  - {at: 20m, fault: git_outage, for: 5m}
  - at: 1205s
    coop:
      - decide: {decisions: [{item: item-3, action: release}]}
      - claim_item: {worker: builder}
      - decide: {decisions: [{item: item-3, action: abandon}]}
    then: [{tidy: pippa/item-3-1, times: 1}, {tidy: pippa/item-3-2, times: 1, from: 4s}]
