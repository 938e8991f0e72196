about: Calls to the wake door get lost. The runner asks before it submits again, gives up only a wake that never arrived, and the door takes nothing but the live run.
lasts: 24m
config: {coop: {tick: 10s, silence: 1d}}
model: [answers: [{takes: 10s, decides: defers}, {takes: 10s, decides: defers}, {takes: 3m, decides: defers}, {takes: 10s, decides: defers, times: 9}]]

steps:
  - {fault: wake_request_lost, for: 4m}
  - at: 5s
    coop:
      - bind_role: {}
      - add_item: {item: {title: Fix the redirect}}
      - enroll: {worker: builder}
      - claim_item: {worker: builder}
      - report_work: {item: item-1, report: {kind: blocked, text: Which domain?}}
    then:
      - {wake_call: {status_only: null}, times: 1}
      - {wake_call: {status_only: true}, times: 6}
      - {coop_run: {id: review-1, state: failed, fault: null, error: "the wake door does not answer: *"}, from: 90s, before: 92s}
  # The pause after a failure is over once the owner asks for a review.
  - at: 100s
    coop: [review_now: {}]
    then: [{coop_run: {id: review-2, state: prepared}, before: 1s}]
  - at: 105s
    coop:
      - {wake_status: {id: review-2}, refused: "not_found: the door has taken no wake"}
      - {submit_wake: {request: {run: review-1, role_revision: 1, obligations: [ob-2], context: owner}}, refused: "conflict: review-1 is no longer the live run"}
      - {submit_wake: {request: {run: review-9, role_revision: 1, obligations: [ob-2], context: owner}}, refused: is not a review run}
      - {submit_wake: {request: {run: review-2, role_revision: 1, obligations: [ob-2], context: app}}, refused: "forbidden: a wake runs only in the owner's context"}
      - {submit_wake: {request: {run: review-2, role_revision: 1, obligations: [ob-1], context: owner}}, refused: another role revision or other obligations}
      - submit_wake: {request: {run: review-2, role_revision: 1, obligations: [ob-2], context: owner}}
      - submit_wake: {request: {run: review-2, role_revision: 1, obligations: [ob-2], context: owner}}
      - wake_status: {id: review-2}
    then:
      - {reply: {value: {id: review-2, state: submitted}}, times: 3}
      - {handover: {turn: {id: review-2}}, times: 1}
      - {coop_run: {id: review-2, state: applied}}
      - {wake_call: {}, from: 11s, times: 0}
  # The door opens again, and by then the role has changed.
  - at: 230s
    coop: [review_now: {}]
  - at: 235s
    coop: [bind_role: {}]
    then:
      - {coop_run: {id: review-3, fault: overtaken, error: "the role is at revision 2*"}, before: 7s}
      - {coop_run: {id: review-4, state: applied}}
  - {at: 6m, fault: wake_response_lost, for: 3m}
  - at: 370s
    coop: [review_now: {}]
    then:
      - {coop_run: {id: review-5, state: applied}}
      - {coop_run: {state: failed}, times: 0}
  # After a restart it cannot know, so it asks first.
  - {at: 11m, fault: wake_request_lost, for: 15s}
  - at: 670s
    coop: [report_work: {item: item-1, report: {kind: blocked, text: Which port?}}, review_now: {}]
  - at: 678s
    fault: crash
    then:
      - {reply: {to: WakeStatus, refusal: not_found}, times: 1}
      - {coop_run: {id: review-6, state: applied}}
  - {at: 13m, fault: poisoned_handover, on: ledger}
  - at: 790s
    coop: [review_now: {}]
    then:
      - {coop_run: {id: review-7, state: failed, error: "*was set aside"}}
      - {coop_run: {id: review-8, state: applied}}
  # The ledger panics as the runner gives up, so the runner says it again.
  - {at: 16m, fault: wake_request_lost, for: 100s}
  - at: 970s
    coop: [review_now: {}]
  - at: 1055s
    fault: panic
    on: ledger
    then: [{coop_run: {id: review-9, state: failed, error: "the wake door does not answer*"}, from: 16s, before: 18s}]
  # A node that is stopping finishes its wake, and starts no other.
  - at: 20m
    coop: [review_now: {}]
  - at: 1202s
    coop: [report_work: {item: item-1, report: {kind: blocked, text: Which host?}}]
  - at: 1205s
    fault: stop
    for: 1m
    then: [{coop_run: {state: applied}, before: 10s}, {coop_run: {state: prepared}, before: 1m, times: 0}]
  - {at: 23m, say: Hi, in: "coop:chief:main"}
