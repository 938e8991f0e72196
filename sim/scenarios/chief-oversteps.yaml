about: The owner narrows the Coop chief's role and widens it again. A wake is offered only what it may do, and whatever else it tries changes nothing.
lasts: 14m
config: {coop: {tick: 10s}}
model: [answers: [{takes: 10s, decides: defers}]]

steps:
  - at: 5s
    coop:
      - unbind_role: {}
      - add_item: {item: {title: Fix the redirect}}
      - enroll: {worker: builder}
      - {bind_role: {terms: {identity: Builder}}, refused: "is an app's, a worker's or the node's own"}
      - {bind_role: {terms: {identity: "two\nlines"}}, refused: "invalid: identity is a name of at most 200 bytes, on one line"}
      - {bind_role: {terms: {authority: []}}, refused: "invalid: authority is empty"}
      - {bind_role: {terms: {authority: [defer, all]}}, refused: 'invalid: "all" is not an action'}
      - bind_role: {terms: {authority: [escalate, defer]}}
      - claim_item: {worker: builder}
      - report_work: {item: item-1, report: {kind: final, text: All 12 tests pass.}}
      - next_wake: {decisions: [{item: item-1, action: close}]}
    then:
      - {coop_event: {action: unbind}, times: 0}
      - {coop_role: {identity: coop-chief, revision: 1}}
      - {coop_event: {action: bind, reason: "coop-chief may defer, escalate"}}
      - {turn: {id: review-1, text: "*only these actions:\n- defer: *\n- escalate: *For example:\n[COOP_DECISIONS][{*\"action\":\"defer\"*[/COOP_DECISIONS]\n*"}}
      - {turn: {id: review-1, text: "*- close:*"}, times: 0}
      - {coop_run: {fault: not_allowed, error: "decision 1 (close ob-2): close is outside the Coop chief's authority, which is defer, escalate"}}
  # A narrowed role stays so when it is bound again.
  - at: 35s
    coop: [unbind_role: {}, bind_role: {terms: {identity: " reviewer "}}]
    then:
      - {coop_role: {bound: null, authority: null, narrowed: [defer, escalate]}}
      - {coop_event: {action: bind, reason: "reviewer may defer, escalate"}}
      - {coop_role: {bound: true, narrowed: null}}
      - {coop_event: {action: defer, actor: reviewer, run_id: review-2}}
  - at: 2m
    coop:
      - bind_role: {terms: {identity: "", authority: [all]}}
      - next_wake: {decisions: [{item: item-1, action: close}]}
      - review_now: {}
    then:
      - {coop_event: {action: bind, reason: "*defer, escalate, park, close, release, abandon, adopt, assign, retire, resend"}}
      - {turn: {id: review-3, text: '*"authority":["defer","escalate","park"]*'}}
      - {coop_run: {fault: not_allowed, error: "*The chief role names no coop identity; bind the chief again before it acts on work."}}
  - at: 155s
    coop:
      - bind_role: {terms: {identity: reviewer}}
      - next_wake:
          decisions:
            - {item: item-1, action: defer, reason: "아직 테스트 중입니다"}
            - {item: item-1, action: defer, obligation: ob-9}
            - {item: item-1, action: close, override: true}
            - {item: item-1, action: defer}
      - next_wake: {decisions: [{item: item-1, action: release, generation: 2}]}
      - next_wake: {text: '[COOP_DECISIONS][{"obligation_id": "ob-2", "action": "release", "reason": "It is slow."}][/COOP_DECISIONS]'}
    then:
      - {turn: {id: review-4, text: "*For example:\n*\"action\":\"close\"*\"action\":\"park\"*\"action\":\"assign\"*[COOP_REVIEW]*"}}
      - coop_run:
          fault: refused
          error: "decision 1 *in English; decision 2 *one that this run was given: ob-2; decision 3 *override is only for the owner*; decision 4 *decided twice"
      - {coop_run: {fault: overtaken, error: "*item-1 is held under binding-1 at generation 1, not binding-1 at 2"}}
      - {row: {conversation: master, text: "*3 wakes in a row failed. The Coop chief made a decision that the rules refuse*"}}
  # The owner has looked, so the pause is over.
  - at: 255s
    coop: [bind_role: {}]
    then:
      - {attention: {source: "engine:coop:wakes", state: cleared}, before: 1s}
      - {coop_run: {state: prepared}, before: 10s}
  # A worker takes the role's name.
  - at: 6m
    coop: [enroll: {worker: reviewer}, review_now: {}]
    then: [{coop_run: {fault: not_allowed, error: "the identity \"reviewer\" is an app's*"}}]
  - at: 385s
    coop: [unbind_role: {}, bind_role: {terms: {identity: judge}}]
    then:
      - {coop_role: {bound: null, narrowed: null}}
      - {coop_role: {bound: true, authority: [defer, close, resend]}}
  - at: 8m
    fault: model_refusal
    for: 3m
  - at: 490s
    coop: [review_now: {}]
    then:
      - {coop_run: {fault: no_answer, error: "the wake's turn ended failed: *401*"}, times: 3}
      - {row: {conversation: master, text: "*3 wakes in a row failed. The Coop chief's model gave no answer: *401*"}}
