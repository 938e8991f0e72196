about: Replies, reports, edits and the owner's own decisions come before or during a wake. No wake acts on what is out of date, or puts news off.
lasts: 16m
config: {coop: {tick: 10s, envelope_ttl: 1m}}
model: [answers: [{takes: 10s, decides: defers}]]

steps:
  - at: 5s
    coop:
      - bind_role: {}
      - add_item: {item: {title: Fix the redirect}}
      - enroll: {worker: builder}
      - claim_item: {worker: builder}
      - reply_to_item: {item: item-1, text: Mind the query string.}
      - report_work: {item: item-1, report: {kind: final, text: It works.}}
      - next_wake: {decisions: [{item: item-1, action: close}]}
    then:
      - {turn: {id: review-1, text: "*item.binding.unread lists the owner's replies*"}}
      - {coop_run: {id: review-1, fault: overtaken, error: "*the worker of item-1 has not read the owner's reply-1*"}}
      - {coop_run: {id: review-2, state: prepared}, before: 17s}
  - at: 1m
    coop:
      - accept_binding: {binding: binding-1}
      - next_wake: {decisions: [{item: item-1, action: close}]}
      - review_now: {item: item-1}
    then: [{coop_run: {error: "*item-1 went back to its worker, who has not reported final since"}}]
  - at: 125s
    coop:
      - edit_item: {id: item-1, patch: {body: Sign-out too.}}
      - fetch_inbox: {worker: builder}
      - next_wake: {decisions: [{item: item-1, action: release}]}
    then: [{coop_run: {error: "*item-1 is at revision 2 but its worker accepted 1*"}}]
  - at: 185s
    coop:
      - accept_binding: {binding: binding-1}
      - report_work: {item: item-1, report: {kind: final, text: Both work.}}
      - next_wake: {decisions: [{item: item-1, action: close}]}
  - at: 195s
    coop: [reply_to_item: {item: item-1, by: tester, text: Not on my machine.}]
    then: [{coop_run: {error: "*item-1 gained a report, a reply or an owner's move after the review was built"}}]
  - at: 245s
    coop:
      - report_work: {item: item-1, report: {kind: blocked, text: Which machine?}}
      - next_wake: {decisions: [{item: item-1, action: park, message: Which machine?}]}
  - at: 255s
    coop: [report_work: {item: item-1, report: {kind: progress}}]
    then:
      - {coop_event: {action: park}}
      - {coop_obligation: {parked: true}, times: 0}
      - {coop_obligation: {cause: blocked, seen: true}, before: 7s}
      - {coop_run: {state: prepared}, times: 1}
  - at: 5m
    coop: [review_now: {}]
  - at: 305s
    coop: [decide: {decisions: [{item: item-1, action: defer, seconds: 3600}]}]
    then: [{coop_run: {state: applied, changed: null}}, {coop_obligation: {due_at: now+5m}, times: 0}]
  # The owner settles three items while a wake puts them off, and one while a wake gives it up.
  - at: 365s
    coop:
      - add_item: {item: {title: Second}}
      - add_item: {item: {title: Third}}
      - add_item: {item: {title: Fourth}}
      - enroll: {worker: tester}
      - next_wake: {decisions: [{item: item-2, action: defer}, {item: item-3, action: escalate}, {item: item-4, action: park}]}
  - at: 375s
    coop: [decide: {decisions: [{item: item-2, action: abandon}, {item: item-3, action: abandon}, {item: item-4, action: abandon}]}]
    then:
      - {coop_run: {state: applied, changed: null}}
      - {coop_event: {actor: coop-chief}, times: 0}
      - {handover: {report: {}}, times: 0}
  - at: 425s
    coop: [add_item: {item: {title: Fifth}}, next_wake: {decisions: [{item: item-5, action: abandon}]}]
  - at: 435s
    coop: [claim_item: {worker: tester}]
    then: [{coop_run: {fault: overtaken, error: "*was settled after the review was built; item-5 is now held"}}]
  - at: 485s
    coop: [edit_item: {id: item-5, patch: {body: More.}}, next_wake: {decisions: [{item: item-5, action: defer}]}, next_wake: {decisions: [{item: item-5, action: resend}]}]
  - at: 555s
    coop: [reply_to_item: {item: item-5, text: Is anyone there?}]
    then:
      - {coop_event: {action: resend}}
      - {coop_obligation: {item: item-5, due_at: now+30m}, times: 0}
      - {coop_run: {state: prepared}, before: 7s}
  - at: 595s
    coop: [accept_binding: {binding: binding-2}]
  - at: 11m
    coop: [review_now: {item: item-5}]
  - at: 665s
    coop: [bind_role: {}]
    then: [{coop_run: {fault: overtaken, error: "the role is at revision 2, and * was made under 1"}}]
