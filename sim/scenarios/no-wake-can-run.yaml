about: Work waits for a decision with no role, past the day's cap, with no model and with no budget. The owner is told of each once, until it is put right.
start: 2027-03-01T23:45
lasts: 25m
config: {coop: {tick: 10s, wakes_per_day: 1, silence: 1d}}
model: [answers: [{takes: 10s, decides: defers}]]

steps:
  - at: 5s
    coop:
      - add_item: {item: {title: Fix the redirect}}
      - enroll: {worker: builder}
      - claim_item: {worker: builder}
    then: [{coop_pace: {}, times: 0}]
  - at: 65s
    coop:
      - report_work: {item: item-1, report: {kind: blocked, text: Which domain?}}
      - {review_now: {}, refused: "conflict: no review can run: no Coop chief is bound"}
    then: [{handover: {report: {summary: "*no Coop chief is bound*"}}, times: 1}]
  - at: 125s
    coop: [decide: {decisions: [{item: item-1, action: defer, seconds: 30}]}]
    then:
      - {attention: {source: "engine:coop", state: cleared, closure: mended}, before: 1s}
      - {handover: {report: {summary: "*no Coop chief is bound*"}}, times: 1, from: 30s}
  - at: 185s
    coop:
      - bind_role: {}
      - {review_now: {item: item-9}, refused: "not_found: there is no item"}
      - add_item: {item: {title: Write the notes}}
      - {review_now: {item: item-2}, refused: "conflict: the Coop chief has nothing to decide about item-2 now"}
    then:
      - {attention: {source: "engine:coop", state: cleared}, before: 1s}
      - {coop_run: {state: applied}, times: 1}
      - {handover: {report: {summary: "*the cap of 1 wakes a day is reached*"}}, times: 1, from: 5m}
  - at: 14m5s
    coop:
      - {review_now: {}, refused: "today's wakes are used up"}
      - decide: {decisions: [{item: item-1, action: defer, seconds: 3600}]}
  - at: 16m
    coop: [review_now: {item: item-1}]
    then:
      - {reply: {to: ReviewNow, value: {items: [item-1]}}}
      - {coop_run: {state: prepared}, before: 1s}
  - at: 17m
    edit_config: {coop: {tick: 10s, silence: 1d}, models: {}}
  - at: 17m5s
    coop: [report_work: {item: item-1, report: {kind: blocked, text: Which port?}}]
    then: [{handover: {report: {summary: "*the Coop chief has no model*"}}, times: 1}]
  - at: 18m
    edit_config: {models: {default: {base_url: "http://model.invalid", name: scripted}}, budget: {background_tokens_per_day: 0}}
    then:
      - {attention: {source: "engine:coop", state: cleared, closure: mended}}
      - {handover: {report: {source: "engine:budget"}}, times: 1}
      - {coop_run: {}, times: 0}
  - at: 19m3s
    edit_config: {budget: {background_tokens_per_day: 1000000}}
    then: [{coop_run: {state: prepared}, before: 1s}, {handover: {recovery: {source: "engine:coop"}}, times: 0}]
  # Ticks count from the end of the last review.
  - at: 20m5s
    coop: [report_work: {item: item-1, report: {kind: blocked, text: Which host?}}]
    then: [{coop_run: {state: prepared}, from: 7s, before: 10s}]
