about: >
  What an app is told at the Ask door and the report door: where its words went, what a repeat does, and that sixty lines
  an hour is its limit.
lasts: 20m

steps:
  - request: {submit_ask: {caller: {name: tidings, speaks_for_owner: true}, ask: {id: "1", text: "What is new?", source: Tidings, conversation: "tidings:today"}, wait: true}}
    then:
      - {reply: {value: {id: "tidings:1", state: done, conversation: master, origin: owner, doorway: {source: tidings, conversation: "tidings:today"}}}}
  - at: 1m
    request: {submit_ask: {caller: {name: tidings, speaks_for_owner: true}, ask: {id: "1", text: "What is new?", conversation: "tidings:other"}}}
    then: [{reply: {refusal: conflict}}]
  - at: 2m
    request: {submit_ask: {caller: {name: tidings, speaks_for_owner: true}, ask: {text: Hello, conversation: No Such!}}}
    then: [{reply: {refusal: invalid, error: "*is not a conversation's id*"}}]
  - {at: 3m, ask: {app: tidings, text: Hello}, then: [{reply: {refusal: forbidden, error: "*automated*"}}]}
  - at: 4m
    request: {submit_ask: {caller: {name: tidings}, ask: {text: The brief, source: journal, automated: true, conversation: "tidings:brief"}}}
    then: [{reply: {refusal: forbidden, error: "this key's source is tidings*"}}]
  - at: 5m
    ask: {app: tidings, text: The brief, automated: true, conversation: "tidings:brief"}
    then: [{turn: {state: done, conversation: "tidings:brief", origin: ask, doorway: null}}]

  - at: 6m
    request: {post_report: {sender: journal, outcome: {id: a, name: Sync, status: failed, summary: Two feeds are down., body: See the log.}}}
    then:
      - {row: {conversation: "journal:report-log", seq: 1, status: failed, attention_id: need-1, text: "Sync: Two feeds are down.\n\nSee the log."}}
      - {reply: {value: {posted: true, telling: told, attention_id: need-1, link: "http://*/c/journal:report-log?seq=1"}}}
  - at: 7m
    request: {post_report: {sender: journal, outcome: {id: a, name: Sync, status: failed, summary: Two feeds are down., body: See the log.}}}
    then: [{reply: {value: {posted: true, attention_id: need-1}}}, {row: {}, times: 0}]
  - at: 8m
    request: {post_report: {sender: journal, outcome: {id: a, name: Sync, status: failed, summary: Two feeds are down.}}}
    then: [{reply: {refusal: conflict}}]
  - {at: 9m, request: {post_report: {sender: journal, outcome: {name: " ", status: success}}}, then: [{reply: {error: "name is empty*"}}]}

  - at: 10m
    report: {app: journal, name: "Feed {n}", status: failed, summary: Down.}
    every: 1s
    times: 60
    then: [{reply: {refusal: too_many, error: "*60 lines*"}, times: 1}, {row: {text: "Feed 60*"}, times: 0}]
  - {at: 12m, report: {app: journal, name: Feed 1, status: failed, summary: Down.}, then: [{reply: {value: {telling: folded}}}]}
  - {at: 13m, fault: clock_forward, for: 1h}
  - {at: 14m, report: {app: journal, name: Feed 60, status: failed, summary: Down.}, then: [{reply: {value: {posted: true}}}]}

expect:
  master: {report_rows: 61}
