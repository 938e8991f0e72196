about: With no Coop chief, the owner decides. A list applies whole or not at all, and each refusal says what is wrong.
lasts: 10m
config: {coop: {tick: 20s}}

steps:
  - coop:
      - add_item: {item: {title: Fix the redirect}}
      - {decide: {decisions: [{item: item-1, action: defer}]}, refused: "conflict: no review of item-1 is planned"}
      - {decide: {decisions: [{item: item-1, action: release}]}, refused: "invalid: item-1 is not held"}
      - {decide: {decisions: [{item: item-1, action: abandon, binding: binding-1}]}, refused: "conflict: item-1 has changed hands"}
      - {decide: {decisions: [{item: item-9, action: abandon}]}, refused: 'there is no item "item-9"'}
      - {decide: {decisions: [{action: abandon}]}, refused: "invalid: abandon needs obligation_id or item_id"}
      - {decide: {decisions: [{obligation: ob-9, action: defer}]}, refused: "conflict: ob-9 is not a live obligation"}
      - {decide: {decisions: [{item: item-1, action: all}]}, refused: 'invalid: "all" is not an action; there are defer'}
      - {decide: {decisions: [{item: item-1, action: abandon}]}, as_written: true, refused: "invalid: reason must say why"}
      - {decide: {decisions: []}, refused: "invalid: the list of decisions is empty"}
      - enroll: {worker: builder}
      - {decide: {decisions: [{obligation: ob-1, action: assign}]}, refused: "invalid: assign is not about an obligation"}
      - {decide: {decisions: [{item: item-9, enrollment: enrollment-1, action: assign}]}, refused: "invalid: item_id: there is no item"}
      - {decide: {decisions: [{item: item-1, enrollment: enrollment-9, action: assign}]}, refused: "invalid: enrollment_id: there is no worker session"}
      - {decide: {decisions: [{enrollment: enrollment-9, action: retire}]}, refused: "invalid: enrollment_id: there is no worker session"}
      - {decide: {decisions: [{obligation: ob-1, action: defer}, {obligation: ob-1, action: park}]}, refused: "invalid: decision 2 (park ob-1): ob-1 is decided twice"}
      - decide: {decisions: [{action: defer}, {action: defer}, {action: defer}, {action: defer}, {action: defer}, {action: defer}, {action: defer}]}
        refused: "decision 5 (defer): defer needs obligation_id or item_id; and 2 more"
    then: [{coop_event: {action: defer}, times: 0}]
  - at: 1m
    coop:
      - decide: {decisions: [{item: item-1, enrollment: enrollment-1, action: assign, reason: " Es ist dringend. "}]}
      - {decide: {decisions: [{item: item-1, enrollment: enrollment-1, action: assign}]}, refused: "conflict: item-1 is held, not open"}
      - {decide: {decisions: [{item: item-1, action: close}]}, refused: "conflict: item-1 was never accepted by its worker"}
      - {decide: {decisions: [{item: item-1, action: release, generation: 7}]}, refused: "conflict: item-1 has changed hands"}
      - {decide: {decisions: [{item: item-1, action: release, reason: Stop.}]}, as_written: true, refused: "invalid: item-1 is bound work"}
      - {decide: {decisions: [{item: item-1, action: adopt}]}, refused: "invalid: item-1 is not a legacy take"}
      - {decide: {decisions: [{item: item-1, action: defer, seconds: 29}]}, refused: "invalid: seconds must be from 30 to 2592000"}
    then:
      - {reply: {to: Decide, value: [{actor: owner, action: assign, reason: Es ist dringend., session: main, run_id: null}]}}
  - at: 2m
    coop:
      - accept_binding: {binding: binding-1}
      - decide: {decisions: [{item: item-1, action: defer, seconds: 90}]}
      - decide: {decisions: [{item: item-1, action: defer}]}
      - decide: {decisions: [{item: item-1, action: escalate, reason: Ask about the domain.}]}
      - decide: {decisions: [{item: item-1, action: park, message: The same again.}]}
    then:
      - {coop_obligation: {due_at: now+90s}}
      - {coop_obligation: {due_at: now+5m}}
      - {coop_obligation: {due_at: now+1h}}
      - {coop_obligation: {due_at: now+30d, parked: true}}
      - {attention: {source: "coop:item-1", status: question, summary: Ask about the domain.}}
      - {handover: {report: {source: "coop:item-1"}}, times: 1}
  - at: 3m
    coop:
      - report_work: {item: item-1, report: {kind: final, text: The first try works.}}
      - decide: {decisions: [{item: item-1, action: release}]}
      - claim_item: {worker: builder}
      - report_work: {item: item-1, report: {kind: final, text: The second try works.}}
      - edit_item: {id: item-1, patch: {body: Sign-out too.}}
      - accept_binding: {binding: binding-2}
      - report_work: {item: item-1, report: {kind: final, text: All 12 tests pass.}}
      - {decide: {decisions: [{item: item-1, action: close, evidence: {source: report-1, quote: works}}]}, refused: report-1 was made in an earlier attempt}
      - {decide: {decisions: [{item: item-1, action: close, evidence: {source: report-2, quote: works}}]}, refused: report-2 is about revision 1}
      - {decide: {decisions: [{item: item-1, action: close, evidence: {source: report-9}}]}, refused: is not a report or reply on item-1}
      - {decide: {decisions: [{item: item-1, action: close, reason: Done., binding: binding-2, generation: 2, evidence: {source: report-3}}]}, as_written: true, refused: evidence.quote is empty}
      - {decide: {decisions: [{item: item-1, action: close, evidence: {quote: 13 tests}}]}, refused: evidence.quote is not in report-3}
      - {decide: {decisions: [{item: item-1, action: close, evidence: {checked: []}}]}, refused: evidence.checked needs at least one entry}
      - {decide: {decisions: [{item: item-1, action: close, evidence: {checked: [{kind: hunch, ref: it, result: ok}]}}]}, refused: evidence.checked needs}
      - {decide: {decisions: [{item: item-1, action: close, reason: Done., binding: binding-2, generation: 2}]}, as_written: true, refused: close needs evidence}
      - {decide: {decisions: [{item: item-1, action: close, disposition: open}]}, refused: "invalid: disposition is done or closed"}
      - {decide: {decisions: [{item: item-1, action: close, override: true}]}, refused: "invalid: override is only for the owner, to close a project's item"}
      - decide: {decisions: [{item: item-1, action: close, evidence: {quote: 12 tests}}]}
      - {decide: {decisions: [{item: item-1, action: abandon}]}, refused: "conflict: item-1 is already done"}
    then: [{coop_event: {action: close, evidence: {source: report-3, quote: 12 tests}}, times: 1}]
  - at: 4m
    coop:
      - add_item: {item: {title: Renew the domain, kind: todo}}
      - reply_to_item: {item: item-2, text: Which registrar?, by: builder}
      - reply_to_item: {item: item-2, text: It has lapsed already.}
      - decide: {decisions: [{item: item-2, action: close, evidence: {source: reply-2, quote: lapsed, answers: [{reply: reply-1, answer: " "}]}}]}
        refused: "item-2 is a todo, so evidence.answers needs an answer to reply-1, reply-2"
      - decide: {decisions: [{item: item-2, action: close, disposition: closed, evidence: {source: reply-2, quote: lapsed}}]}
    then: [{coop_item: {id: item-2, state: closed}}]
