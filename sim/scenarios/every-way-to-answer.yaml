about: >
  The owner answers by an item's id, by a note and by a turn in the job's conversation. Each answer is stored once, with its
  question and its doorway, and the reply says which run will read it.
lasts: 30m

config:
  jobs:
    - {id: renew, schedule: "0 12 * * *", command: renew, notify: chief}
    - {id: tea, schedule: "at 2027-03-01T00:20", remind: Tea., notify: chief}

commands:
  - answers: [{receipt: question, summary: "Renew domain {n}?"}]

steps:
  - run_job: renew
  - {at: 1m, request: {answer_need: {need: need-9, text: Yes.}}, then: [{reply: {refusal: not_found, error: "there is no item*"}}]}
  - {at: 2m, request: {answer_need: {need: need-1, text: " "}}, then: [{reply: {refusal: invalid, error: "text is empty*"}}]}
  - at: 3m
    request: {answer_need: {need: need-1, id: a, text: Five years., doorway: {source: web}}}
    then:
      - {attention: {id: need-1, closure: answered}}
      - {row: {text: Five years., origin: owner, doorway: {source: web}, answers: {id: need-1, text: "Renew domain 1?", run_id: run-1}}}
      - {reply: {value: {state: acknowledged, answer: next_run}}}
      - {command: {}, times: 0}
  - {at: 4m, request: {answer_need: {need: need-1, id: a, text: Five years.}}, then: [{reply: {value: {answer: next_run}}}, {row: {}, times: 0}]}
  - {at: 5m, request: {answer_need: {need: need-1, id: a, text: One year.}}, then: [{reply: {refusal: conflict}}, {row: {}, times: 0}]}

  - {at: 6m, run_job: renew}
  - {at: 7m, request: {leave_note: {job: renew, text: " "}}, then: [{reply: {refusal: invalid}}]}
  - at: 8m
    request: {leave_note: {job: renew, id: b, text: Let it lapse., now: true}}
    then: [{reply: {value: {seq: 4, answers: {id: need-2}}}}, {attention: {id: need-2, closure: answered}}, {run: {by_answer: true}}]
  - {at: 9m, request: {leave_note: {job: renew, id: b, text: Let it lapse.}}, then: [{reply: {value: {seq: 4}}}, {row: {}, times: 0}]}
  - {at: 10m, request: {leave_note: {job: renew, id: b, text: Keep it.}}, then: [{reply: {refusal: conflict}}]}
  - {at: 11m, say: Ask me in May., in: "cron:job:renew", then: [{row: {kind: user, answers: {id: need-3}}}, {attention: {closure: answered}}]}

  # With several questions open, words that name none answer none.
  - {at: 12m, run_job: renew, every: 5s, times: 7}
  - {at: 13m, answer: {job: renew, text: Perhaps.}, then: [{row: {text: Perhaps., answers: null}}, {attention: {}, times: 0}]}
  - {at: 14m, request: {answer_need: {need: need-9, text: No.}}, then: [{reply: {refusal: invalid, error: "need-9 is a list*need-9.1"}}]}
  - at: 15m
    request: {answer_need: {need: need-9.2, text: No., now: true}}
    then: [{row: {answers: {id: need-9.2, text: "Renew domain 10?"}}}, {reply: {value: {state: open, count: 1, answer: runs_now}}}]
  - {at: 16m, request: {answer_need: {need: need-9.2, text: No.}}, then: [{reply: {refusal: not_found, error: "*may have been answered already"}}]}

  - {at: 21m, request: {answer_need: {need: need-10, text: Had it.}}, then: [{reply: {value: {answer: kept}}}, {row: {text: Had it.}}]}

expect:
  needs: 6
