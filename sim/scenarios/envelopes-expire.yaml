about: A worker is slow to read its inbox. What it does not fetch in time expires and can be sent again, and no report or park is lost to that.
lasts: 20m
config: {coop: {tick: 20s, envelope_ttl: 2m}}

steps:
  - coop:
      - add_item: {item: {title: Fix the redirect}}
      - enroll: {worker: builder}
      - decide: {decisions: [{item: item-1, enrollment: enrollment-1, action: assign}]}
      - {decide: {decisions: [{item: item-1, action: resend}]}, refused: "conflict: what was sent to the worker of item-1 is queued"}
      - {decide: {decisions: [{envelope: envelope-9, action: resend}]}, refused: "invalid: envelope_id: nothing called"}
    then:
      - {coop_envelope: {state: queued, expires_at: now+2m}}
      - {coop_event: {action: expire, actor: engine}, from: 2m, before: 141s}
      - {coop_obligation: {cause: undelivered, due_at: now}}
  - at: 185s
    coop: [decide: {decisions: [{item: item-1, action: resend}]}]
    then:
      - {coop_envelope: {id: envelope-1, state: queued, expires_at: now+2m}}
      - {coop_obligation: {cause: silence, due_at: now+30m}}
  # Its time is up, though no tick has come since.
  - at: 310s
    coop:
      - fetch_inbox: {worker: builder}
      - decide: {decisions: [{item: item-1, action: resend}]}
      - fetch_inbox: {worker: builder}
    then:
      - {reply: {to: FetchInbox, value: []}, times: 1}
      - {reply: {to: FetchInbox, value: [{id: envelope-1, state: fetched}]}, times: 1}
      - {coop_envelope: {state: expired}, times: 1}
  - at: 8m
    coop:
      - {accept_binding: {binding: binding-1, revision: 2}, refused: "conflict: item-1 is at revision 1, not 2"}
      - {accept_binding: {binding: binding-1, generation: 2}, refused: "conflict: binding-1 is at generation 1, not 2"}
      - {accept_binding: {binding: binding-1, worker: tester}, refused: "forbidden: binding-1 belongs to another worker"}
      - {accept_binding: {binding: binding-9, worker: builder}, refused: "not_found: there is no binding"}
      - accept_binding: {binding: binding-1}
      - edit_item: {id: item-1, patch: {body: Sign-out too.}}
      - decide: {decisions: [{item: item-1, action: park}]}
    then:
      - {coop_enrollment: {seen_at: now}}
      - {coop_event: {action: accept, reason: revision 1}, times: 1}
      - {coop_envelope: {id: envelope-1, state: withdrawn}, times: 0}
      - {coop_obligation: {cause: undelivered, parked: true}, from: 2m}
  - at: 11m
    coop: [decide: {decisions: [{item: item-1, action: resend}]}]
    then: [{coop_obligation: {cause: revised, due_at: now+30m, parked: null}}]
  - at: 12m
    coop:
      - {report_work: {item: item-1, report: {kind: final, text: " "}}, refused: "invalid: a final report needs text"}
      - {report_work: {item: item-2, report: {kind: progress, binding: binding-1}}, refused: "conflict: binding-1 is a hold on item-1"}
      - {report_work: {item: item-1, worker: tester, report: {kind: progress}}, refused: "forbidden: binding-1 belongs to another worker"}
      - report_work: {item: item-1, report: {kind: final, text: The first part works.}}
      - report_work: {item: item-1, report: {kind: blocked, text: Which domain?}}
    then:
      - {coop_obligation: {cause: revised, report: report-1, due_at: now}}
      - {coop_envelope: {id: envelope-2, state: expired}}
      - {coop_obligation: {cause: undelivered}, times: 0}
  - at: 15m
    coop: [decide: {decisions: [{item: item-1, action: resend}]}]
    then: [{coop_obligation: {cause: silence}, times: 0}, {coop_obligation: {cause: revised}, times: 0}]
