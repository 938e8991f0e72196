about: A commit changes protected files, so the owner must accept that very commit. A new check in the config means checking, and accepting, again before it lands.
lasts: 10m
config:
  coop:
    tick: 10s
    projects: {site: {repo: /site, check: make test, workers: [builder], protect: [.ci/**, makefile, keys/*/id]}}
commands:
  - {for: make test, answers: [{takes: 10s, text: All 12 tests pass.}]}
  - {for: make check, answers: [takes: 10s]}
model: [answers: [{takes: 10s}]]

steps:
  - at: 5s
    coop:
      - bind_role: {}
      - add_item: {item: {title: Speed up the build, project: site}}
      - enroll: {worker: builder}
      - claim_item: {worker: builder}
      - {accept_change: {item: item-9}, refused: "not_found: there is no item"}
      - {accept_change: {item: item-1}, refused: "conflict: item-1 has no change to protected files that waits for you"}
      - {report_work: {item: item-1, report: {kind: final, text: Done., commit: c1}}, files: [keys/host, .ci/run, docs/Makefile, keys/host/id, .ci/lint/all]}
    then:
      - {attention: {summary: "It passes the check, but changes what you protect: .ci/run, docs/Makefile, keys/host/id and more.*"}}
      - {coop_run: {}, times: 0}
  - at: 65s
    coop:
      - {review_now: {item: item-1}, refused: nothing to decide about item-1 now}
      - {decide: {decisions: [{item: item-1, action: close}]}, refused: "waits for the owner to accept it"}
      - {report_work: {item: item-1, report: {kind: final, text: Done., commit: c2}}, files: [.ci/run], more_files: 150}
    then:
      - {handover: {report: {summary: "*what you protect: .ci/run. Accept*"}}, times: 1}
      - {coop_verification: {commit: "c2*", more_files: 52}}
  - at: 125s
    coop:
      - {accept_change: {item: item-1, commit: c1}, refused: "conflict: the commit that waits is c2aaaaaaaa"}
      - accept_change: {item: item-1, commit: C2}
    then:
      - {coop_event: {action: accept_change, reason: c2aaaaaaaa may change .ci/run}}
      - {attention: {closure: answered}}
      - {turn: {text: "*item.verifications is the engine's own record*"}}
      - {turn: {text: '*"project":"site"*"verifications":[{"id":"verification-2","report_id":"report-2",*"output":"All 12 tests pass.","files":["main.go",*"diff":"+++ b/main.go",*"accepted":true}]*'}}
  - at: 135s
    edit_config:
      coop:
        tick: 10s
        projects: {site: {repo: /site, check: make check, workers: [builder], protect: [.ci/**]}}
    then:
      - {coop_event: {action: close, actor: coop-chief}}
      - {coop_event: {action: defer}, times: 0}
      - {check: "c2*", times: 1}
      - {land: null, times: 0}
      - {coop_obligation: {cause: protected}}
  - at: 4m
    approve_item: item-1
  # A branch that has moved means checking again too, and the acceptance stands.
  - at: 241s
    commit_to: site
    then:
      - {check: "c2*", times: 1}
      - {land: null, times: 2}
      - {coop_obligation: {cause: protected}, times: 0}
      - {coop_item: {state: done}}
