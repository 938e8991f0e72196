about: Reviews settle nothing, a worker repeats itself, and work is released again and again. Each comes to the owner once, and then costs no wake.
lasts: 50m
config: {coop: {tick: 10s, silence: 2h}}
model: [answers: [{takes: 10s, decides: defers}]]

steps:
  - at: 5s
    coop:
      - bind_role: {}
      - add_item: {item: {title: Fix the redirect}}
      - enroll: {worker: builder}
      - claim_item: {worker: builder}
      - report_work: {item: item-1, report: {kind: blocked, text: Which domain?}}
    then:
      - {coop_run: {state: applied}, times: 5}
      - {turn: {id: review-5, text: '*"cause":"blocked","earlier_reviews":4,*'}}
      - {coop_event: {actor: engine, action: park}, times: 1}
      - {coop_obligation: {parked: true, due_at: now+6h}}
      - {attention: {source: "coop:item-1", status: blocked, summary: "5 reviews in a row settled nothing *blocked*, so this waits for you."}}
  - at: 25m5s
    coop: [report_work: {item: item-1, report: {kind: blocked, text: Which domain?}}]
    then: [{coop_run: {}, times: 0}]
  - at: 26m5s
    coop: [report_work: {item: item-1, report: {kind: blocked, text: Which registrar?}}]
    then:
      - {coop_run: {state: applied}, times: 1}
      - {turn: {text: "*earlier_reviews*"}, times: 0}
      - {coop_obligation: {fruitless: 1, seen: true}}
      - {coop_obligation: {parked: true}, times: 0}
  # Progress after a review means that it is at work again.
  - at: 27m5s
    coop: [report_work: {item: item-1, report: {kind: progress}}]
    then: [{coop_obligation: {cause: silence, due_at: now+2h, seen: null, report: null}, times: 1}, {coop_obligation: {cause: blocked}, times: 0}, {coop_event: {}, times: 0}]
  - at: 28m5s
    coop:
      - add_item: {item: {title: Write the notes}}
      - claim_item: {worker: builder}
      - report_work: {item: item-1, report: {kind: blocked, text: Which port?}}
      - report_work: {item: item-2, report: {kind: blocked, text: Which version?}}
      - next_wake: {decisions: [{item: item-1, action: escalate, seconds: 86400}]}
    then:
      - {coop_run: {state: applied, changed: true}, times: 1}
      - {coop_obligation: {item: item-1, due_at: now+1d}}
      - {coop_event: {item: item-2, actor: engine, action: defer, reason: The review left it undecided.}, times: 1}
      - {coop_obligation: {item: item-2, due_at: now+5m}}
  - at: 30m5s
    every: 1m
    times: 3
    coop:
      - claim_item: {worker: builder, item: item-2}
      - report_work: {item: item-2, report: {kind: blocked, text: I give up.}}
      - next_wake: {decisions: [{item: item-2, action: release}]}
    then:
      - {coop_event: {action: release}, times: 3}
      - {coop_item: {id: item-2, state: open, hindrance: owner}}
      - {coop_obligation: {item: item-2, cause: unassigned, parked: true}}
      - {attention: {source: "coop:item-2", summary: "Released 3 times without being finished.*"}}
  - at: 40m5s
    coop:
      - {claim_item: {worker: builder, item: item-2}, refused: "conflict: item-2 was released 3 times and waits for the owner"}
      - reply_to_item: {item: item-2, text: Version 1.2.}
      - claim_item: {worker: builder}
    then: [{attention: {source: "coop:item-2", closure: answered}}]
