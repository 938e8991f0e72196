about: The Coop chief answers in one wrong form after another. Each wake is told why the last failed, the pause doubles, and the owner hears once.
lasts: 70m
config: {coop: {tick: 10s, silence: 1d}}
model: [answers: [{takes: 10s}]]

steps:
  - at: 5s
    coop:
      - bind_role: {}
      - add_item: {item: {title: Fix the redirect}}
      - enroll: {worker: builder}
      - claim_item: {worker: builder}
      - report_work: {item: item-1, report: {kind: blocked, text: Which domain?}}
      - next_wake: {text: I have closed everything.}
      - next_wake: {text: '[COOP_DECISIONS][{"action": [/COOP_DECISIONS]'}
      - next_wake: {text: '[COOP_DECISIONS]{"action": "defer"}[/COOP_DECISIONS]'}
      - next_wake: {text: '[COOP_DECISIONS][{"seconds": "soon"}][/COOP_DECISIONS]'}
      - next_wake: {text: '[COOP_DECISIONS][{"action": "defer"}] and so on'}
      - next_wake: {text: '[COOP_DECISIONS][{"action": "defer"}][/COOP_DECISIONS] [COOP_DECISIONS][][/COOP_DECISIONS]'}
      - next_wake: {text: '[COOP_DECISIONS][][/COOP_DECISIONS]'}
      - next_wake: {text: "[COOP_DECISIONS]\n```json\n[{\"obligation_id\": \"ob-2\", \"action\": \" Park \", \"reason\": \"It needs the owner.\"}]\n```\n[/COOP_DECISIONS]"}
    then:
      - {coop_run: {state: failed, fault: unreadable}, times: 7}
      - {coop_run: {id: review-1, error: the answer holds no decisions envelope}}
      - {coop_run: {id: review-2, error: "the envelope holds bad JSON: *"}}
      - {coop_run: {id: review-3, error: the envelope must hold a JSON list of objects}}
      - {coop_run: {id: review-4, error: "in the envelope, *seconds cannot be a JSON string"}}
      - {coop_run: {id: review-5, error: "the envelope's closing marker does not follow its JSON list"}}
      - {coop_run: {id: review-6, error: "the answer holds two decisions envelopes; give one"}}
      - {coop_run: {id: review-7, error: "the envelope's list is empty*"}}
      - {coop_run: {id: review-8, state: applied, changed: true, decisions: [action: park]}, from: 63m}
      - {turn: {id: review-1, text: "*The last wake failed*"}, times: 0}
      - {turn: {id: review-2, text: '*The last wake failed and nothing was applied*"last_failure":"the answer holds no decisions envelope"*'}}
      - {row: {conversation: master, text: "*3 wakes in a row failed. The Coop chief's model did not give its decisions in a form that can be read.*"}, times: 1}
      - {attention: {source: "engine:coop:wakes", state: cleared, closure: mended}, from: 63m}
