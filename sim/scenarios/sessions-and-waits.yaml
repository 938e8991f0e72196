about: A worker enrolls, waits on its inbox, leaves and comes back. Each wait ends with its news or its time, and no sooner.
lasts: 17m
config: {coop: {tick: 20s}}

steps:
  - coop:
      - enroll: {worker: builder}
      - enroll: {worker: builder}
      - {enroll: {worker: builder}, tokens: 80, refused: "invalid: session is a name of 1 to 200 bytes"}
      - {claim_item: {worker: builder}, refused: "not_found: no item is ready"}
      - {claim_item: {worker: builder, item: item-9}, refused: "not_found: there is no item"}
      - {claim_item: {worker: builder, enrollment: enrollment-9}, refused: "not_found: there is no enrollment"}
      - {fetch_inbox: {worker: builder, enrollment: enrollment-9}, refused: "not_found: there is no enrollment"}
      - {leave: {worker: tester, enrollment: enrollment-1}, refused: "forbidden: enrollment-1 belongs to another worker"}
      - {await_inbox: {worker: tester, enrollment: enrollment-1, wait: 10s}, refused: forbidden}
    then:
      - {reply: {to: Enroll, value: {id: enrollment-1, seen_at: now}}, times: 2}
      - {coop_event: {action: enroll, actor: builder, session: main}, times: 1}
      - {reply: {to: AwaitInbox, refusal: forbidden}, before: 1s}
  - at: 1m
    coop: [await_inbox: {worker: builder, wait: 30s}]
    then:
      - {coop_enrollment: {seen_at: now, claims: null}, times: 1}
      - {reply: {to: AwaitInbox}, from: 29s, before: 31s}
  - at: 110s
    coop: [await_inbox: {worker: builder, wait: 5m, or_ready: true}]
    then: [{coop_enrollment: {claims: true}}, {reply: {to: AwaitInbox}, times: 0}]
  - at: 3m
    coop: [add_item: {item: {title: Fix the redirect}}]
    then: [{reply: {to: AwaitInbox}, before: 1s}]
  - at: 4m
    coop: [await_inbox: {worker: builder, wait: 5m, or_ready: true}]
    then: [{reply: {to: AwaitInbox}, before: 1s}]
  - at: 5m
    coop:
      - claim_item: {worker: builder}
      # Its answer was lost, so it asks again.
      - claim_item: {worker: builder, item: item-1}
      - await_inbox: {worker: builder, wait: 5m, while: binding-1}
      - fetch_inbox: {worker: builder, while: binding-1}
      - {leave: {worker: builder}, refused: "conflict: enrollment-1 still holds work"}
    then:
      - {reply: {to: ClaimItem, value: {id: binding-1, revision: 1}}, times: 2}
      - {coop_event: {action: claim, session: main}, times: 1}
      - {reply: {to: AwaitInbox}, times: 0}
  - at: 330s
    coop: [leave: {worker: builder, when_idle: true}]
    then: [{coop_enrollment: {exited: true, retired: null}}]
  - at: 340s
    coop: [enroll: {worker: builder}]
    then: [{coop_enrollment: {id: enrollment-1, exited: null, claims: true}}]
  - at: 8m
    coop:
      - decide: {decisions: [{item: item-1, action: release}]}
      - {fetch_inbox: {worker: builder, while: binding-1}, refused: "conflict: binding-1 has ended, and item-1 is now open"}
    then: [{reply: {to: AwaitInbox}, before: 1s}]
  - at: 9m
    coop:
      - enroll: {worker: tester}
      - {fetch_inbox: {worker: tester, while: binding-1}, refused: "forbidden: binding-1 belongs to another worker"}
      - {fetch_inbox: {worker: tester, while: binding-9}, refused: "not_found: there is no binding"}
      - enroll: {worker: tester, claims: true}
    then: [{coop_enrollment: {worker: tester, claims: true}}]
  # A worker that keeps hanging up has four waits at most.
  - at: 10m
    every: 1s
    times: 5
    coop: [await_inbox: {worker: builder, wait: 3m}]
    then: [{reply: {to: AwaitInbox}, times: 1}]
  - at: 11m
    coop:
      - decide: {decisions: [{enrollment: enrollment-1, action: retire}]}
      - {decide: {decisions: [{enrollment: enrollment-1, action: retire}]}, refused: "conflict: enrollment-1 is retired"}
      - {fetch_inbox: {worker: builder, enrollment: enrollment-1}, refused: "conflict: enrollment-1 was retired"}
      - {enroll: {worker: builder, unless_retired: true}, refused: "conflict: the session main (enrollment-1) was retired"}
    then: [{reply: {to: AwaitInbox}, times: 4, before: 1s}]
  - at: 12m
    coop:
      - enroll: {worker: builder}
      - claim_item: {worker: builder, item: item-1}
      - {decide: {decisions: [{enrollment: enrollment-3, action: retire}]}, refused: "conflict: enrollment-3 still holds work"}
      - leave: {worker: builder, when_idle: true}
      - add_item: {item: {title: Write the notes}}
      - {decide: {decisions: [{item: item-2, enrollment: enrollment-3, action: assign}]}, refused: "conflict: the worker of enrollment-3 has exited"}
      - decide: {decisions: [{item: item-1, action: release}]}
      - enroll: {worker: builder, unless_retired: true}
      - leave: {worker: builder, when_idle: true}
    then:
      - {coop_enrollment: {id: enrollment-3, retired: true, dismissed: null}}
      - {coop_enrollment: {id: enrollment-4, retired: true, exited: null}}
      - {coop_event: {action: retire, actor: builder, reason: enrollment-4}}
  - at: 13m
    coop: [await_inbox: {worker: tester, wait: 5m}]
  - at: 14m
    fault: stop
    then: [{reply: {to: AwaitInbox, refusal: null}, times: 1}]
