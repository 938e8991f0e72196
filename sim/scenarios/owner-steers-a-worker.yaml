about: The owner replies to a worker at work, returns its results, and moves the item. The worker hears each time, or the next one does.
lasts: 14m
# No tick comes while the story lasts, so the only line is the one that the owner asks for.
config: {coop: {tick: 15m}}

steps:
  - coop:
      - add_item: {item: {title: Fix the redirect}}
      - {return_item: {item: item-9, reason: No.}, refused: "not_found: there is no item"}
      - {return_item: {item: item-1, reason: No.}, refused: "conflict: item-1 has no finished work to return"}
      - enroll: {worker: builder}
      - claim_item: {worker: builder}
      - {return_item: {item: item-1, reason: No.}, refused: "conflict: item-1 has no finished work to return"}
      - reply_to_item: {item: item-1, text: Mind the query string.}
      - reply_to_item: {item: item-1, text: And the fragment.}
    then:
      - {coop_binding: {unread: {replies: [reply-1, reply-2]}}}
      - {coop_envelope: {id: envelope-1, reply: reply-1, state: queued}}
      - {coop_envelope: {id: envelope-2}, times: 0}
  # A result from before it read them does not count.
  - at: 1m
    coop:
      - report_work: {item: item-1, report: {kind: final, text: It works.}}
      - accept_binding: {binding: binding-1}
    then:
      - {coop_binding: {unread: null, reworking: true}}
      - {coop_obligation: {cause: silence, report: null, due_at: now+30m}}
  - at: 2m
    coop:
      - report_work: {item: item-1, report: {kind: final, text: It works with both.}}
      - reply_to_item: {item: item-1, text: Thank you.}
      - accept_binding: {binding: binding-1}
    then:
      - {coop_binding: {reworking: null, unread: null}, times: 1}
      - {coop_envelope: {}, times: 0}
      - {coop_obligation: {cause: silence}, times: 0}
  - at: 3m
    coop:
      - {return_item: {item: item-1, reason: " "}, refused: "invalid: say why item-1 goes back"}
      - return_item: {item: item-1, reason: One case is missing.}
    then:
      - {coop_envelope: {state: queued, returned: One case is missing.}}
      - {coop_binding: {reworking: true}}
      - {coop_obligation: {cause: silence, due_at: now+30m}}
  # Progress shows that a blocked worker is at work again, so a reply reaches it.
  - at: 4m
    coop:
      - accept_binding: {binding: binding-1}
      - report_work: {item: item-1, report: {kind: blocked, text: Which case?}}
      - report_work: {item: item-1, report: {kind: progress, text: I have found it.}}
      - reply_to_item: {item: item-1, text: The empty path.}
    then:
      - {coop_binding: {unread: {replies: [reply-4]}}}
      - {coop_obligation: {cause: silence}, times: 0}
  - at: 5m
    coop:
      - accept_binding: {binding: binding-1}
      - report_work: {item: item-1, report: {kind: final, text: All cases work.}}
      - decide: {decisions: [{item: item-1, action: close}]}
      - {move_item: {item: item-1, to: builder}, refused: "conflict: item-1 is done, not open"}
      - return_item: {item: item-1, reason: It broke again.}
    then:
      - {coop_envelope: {binding: binding-2, state: queued, returned: It broke again.}}
  - at: 6m
    coop:
      - enroll: {worker: tester, session: Night}
      - {move_item: {item: item-9, to: tester}, refused: "not_found: there is no item"}
      - {move_item: {item: item-1, to: nobody}, refused: 'invalid: no running worker or session is called "nobody"'}
      - {move_item: {item: item-1, to: builder}, refused: "conflict: builder holds the item already"}
      - move_item: {item: item-1, to: night, reason: It knows the code.}
    then:
      - {coop_binding: {id: binding-3, worker: tester, generation: 3}}
      - {coop_event: {action: move, session: Night, reason: It knows the code.}}
  - at: 7m
    coop:
      - accept_binding: {binding: binding-3}
      - report_work: {item: item-1, report: {kind: final, text: It is mended.}}
      - leave: {worker: tester, enrollment: enrollment-2, when_idle: true}
      - return_item: {item: item-1, reason: It has no test.}
    then:
      - {reply: {to: ReturnItem, value: {state: open, binding_id: null}}}
      - {coop_enrollment: {worker: tester, retired: true}}
  # The session that reported last has gone, so the item is only reopened.
  - at: 8m
    coop:
      - decide: {decisions: [{item: item-1, action: abandon}]}
      - return_item: {item: item-1, reason: Try once more.}
    then: [{reply: {to: ReturnItem, value: {state: open}}}, {coop_envelope: {}, times: 0}]
  - at: 9m
    coop:
      - move_item: {item: item-1, to: enrollment-1}
      - accept_binding: {binding: binding-4}
      - report_work: {item: item-1, report: {kind: blocked, text: Which test?}}
      - decide: {decisions: [{item: item-1, action: park, message: Which test?}]}
    then:
      - {coop_obligation: {cause: blocked, parked: true, due_at: now+6h}}
      - {attention: {id: need-1, source: "coop:item-1", status: blocked}}
  - at: 10m
    coop: [report_work: {item: item-1, report: {kind: progress}}, await_inbox: {worker: builder, wait: 5m}]
    then: [{coop_obligation: {cause: blocked, parked: null, due_at: now}}]
  # An answer in "Needs you" is a reply on the item.
  - at: 11m
    request: {answer_need: {need: need-1, text: The one for sign-in.}}
    then:
      - {coop_reply: {author: owner, text: The one for sign-in.}, times: 1}
      - {reply: {to: AnswerNeed, refusal: null}, before: 1s}
      - {reply: {to: AwaitInbox}, before: 1s}
