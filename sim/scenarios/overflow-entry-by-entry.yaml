about: >
  An app has more to say than gets a line each. The rest share one item, whose entries fold, bring it back from a snooze,
  recover and are acknowledged one by one.
lasts: 20m

steps:
  - {report: {app: journal, name: Feeds, status: question, summary: "Keep feed {n}?"}, every: 1s, times: 5}
  - at: 1m
    report: {app: journal, name: Feeds, status: failed, summary: Feed _A_ is down., key: a}
    then:
      - {row: {conversation: master, text: "Feeds: More needs you than is worth a line each.*", plain: "Feeds: More needs you*"}}
      - {attention: {id: need-6, key: null, count: 1, summary: "1 more, most recently: Feed A is down.", text: "*Feed _A_ is down."}}
      - {reply: {value: {posted: true, telling: overflow_opened}}}
  - at: 2m
    report: {app: journal, name: Feeds, status: question, summary: "Drop feed B?"}
    then:
      - {attention: {id: need-6, status: question, link: "*seq=7", overflow: [{number: 1}, {number: 2, text: null}]}}
      - {reply: {value: {posted: false, telling: overflowed}}}
  - at: 3m
    report: {app: journal, name: Feeds, status: failed, summary: Feed _A_ is gone., key: a}
    then: [{attention: {count: 3, last_entry: 2, overflow: [{count: 2, summary: Feed A is gone., text: Feed _A_ is gone.}, {count: 1}]}}]

  - {at: 4m, request: {snooze: {id: need-6.1, for: 1h}}, then: [{reply: {refusal: invalid, error: "need-6.1 is one entry; only the whole item*"}}]}
  - {at: 5m, request: {snooze: {id: need-6, for: 1h}}}
  - {at: 6m, report: {app: journal, name: Feeds, status: question, summary: "Drop feed B?"}, then: [{attention: {state: snoozed, count: 4}}]}
  - {at: 7m, report: {app: journal, name: Feeds, status: question, summary: "Drop feed C?"}, then: [{attention: {state: open, count: 5}}]}

  - at: 8m
    report: {app: journal, name: Feeds, status: success}
    then: [{attention: {id: need-6, state: open, count: 3, overflow: [{number: 2}, {number: 3}]}}, {attention: {}, times: 1}]
  - {at: 9m, request: {acknowledge: {id: need-6, entry: 4}}, then: [{reply: {refusal: not_found, error: "need-6 has no entry 4*"}}]}
  - {at: 10m, request: {acknowledge: {id: need-6.2}}, then: [{attention: {state: open, count: 1, updated_at: now}}]}
  - {at: 11m, request: {acknowledge: {id: need-6, entry: 3}}, then: [{attention: {state: acknowledged, closure: acknowledged}}]}

  - {at: 12m, report: {app: journal, name: Feeds, status: question, summary: "Drop feed D?"}, then: [{attention: {id: need-7, last_entry: 1}}]}
  - {at: 13m, request: {reopen: {id: need-6}}, then: [{reply: {refusal: conflict, error: need-7 is already open about the same thing}}]}

expect:
  master: {report_rows: 7}
  needs: 6
