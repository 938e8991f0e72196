about: Ready work is offered only while a session is idle, the most urgent first, and a session that claims gets its chance before any wake.
lasts: 30m
config: {coop: {tick: 10s, silence: 1d}}
model: [answers: [{takes: 10s, decides: defers}]]

steps:
  - at: 5s
    coop:
      - bind_role: {}
      - add_item: {item: {title: Sweep up, priority: low}}
      - enroll: {worker: builder, claims: true}
    # The session is never heard of again, so the offer goes with it.
    then:
      - {coop_obligation: {cause: unassigned, due_at: now+6m}}
      - {coop_obligation: {}, removed: true, from: 6m}
      - {coop_run: {}, times: 0}
  - at: 7m5s
    coop: [await_inbox: {worker: builder, wait: 10s}]
    then: [{coop_obligation: {item: item-1, due_at: now+6m}, before: 1s}]
  - at: 8m5s
    coop: [enroll: {worker: tester}, add_item: {item: {title: Fix the outage, priority: urgent}}]
    then:
      - {coop_obligation: {item: item-2, due_at: now+30s}}
      - {coop_obligation: {item: item-1}, times: 0}
  - at: 8m25s
    coop:
      - claim_item: {worker: builder}
      - leave: {worker: tester}
    then:
      - {coop_binding: {item: item-2}}
      - {coop_obligation: {item: item-1}, removed: true}
      - {coop_run: {}, times: 0}
  # The review takes offers by priority, whichever has been due for longer.
  - at: 10m2s
    coop: [enroll: {worker: tester}]
    then: [{coop_obligation: {item: item-1, due_at: now}}]
  - at: 10m5s
    coop:
      - add_item: {item: {title: Answer the report, priority: high}}
      - next_wake: {decisions: [{item: item-3, action: park}, {item: item-1, action: defer, seconds: 86400}]}
    then: [{coop_run: {state: applied, obligations: [item: item-3, item: item-1]}}]
  # There are 25 offers at most, and a parked one is not among them.
  - at: 11m1s
    every: 100ms
    times: 26
    add_item: {title: "Chore {n}"}
    then:
      - {coop_obligation: {item: item-28}}
      - {coop_obligation: {item: item-29}, times: 0}
      - {coop_obligation: {item: item-1}, removed: true}
      - {coop_obligation: {item: item-3}, removed: true, times: 0}
  - at: 12m5s
    coop: [leave: {worker: tester}, decide: {decisions: [{item: item-1, action: abandon}]}]
  # A review takes 25 obligations, and so does one that the owner asks for.
  - at: 13m1s
    every: 100ms
    times: 26
    add_item: {title: "Tidy {n}", needs: [item-1]}
    then: [{coop_run: {state: applied}, times: 2}]
  - at: 14m
    coop: [review_now: {}]
    then: [{coop_run: {state: applied}, times: 1}]
  - at: 15m5s
    unbind_chief: true
