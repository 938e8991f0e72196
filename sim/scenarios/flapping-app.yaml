about: >
  An app's link keeps dropping. Its failures then stay open until it has been good for six hours, counted from the
  first good report after the last failure.
lasts: 50m

config:
  coop: {tick: 1h}
  channels: {webhook: {url: "http://hook.invalid"}, push: webhook}

steps:
  - {report: {app: router, name: Link, status: failed, summary: No carrier.}, every: 20s, times: 4}
  - {at: 10s, report: {app: router, name: Link, status: success}, every: 20s, times: 3}
  - at: 2m
    report: {app: router, name: Link, status: failed, summary: No address.}
    then: [{attention: {id: need-5, flapping: true}}, {row: {conversation: master, plain: "Link: No address."}}]
  - {at: 3m, report: {app: router, name: Link, status: question, summary: "Change provider?"}}
  - {at: 4m, report: {app: router, name: Link, status: success}, then: [{attention: {state: open, gone_at: now+6h}, times: 2}]}
  - {at: 5m, report: {app: router, name: Link, status: success}, then: [{attention: {}, times: 0}]}
  - at: 6m
    report: {app: router, name: Link, status: failed, summary: No carrier.}
    then: [{attention: {id: need-4, count: 2, gone_at: null}}, {attention: {id: need-5, gone_at: null}}]
  - {at: 7m, fault: clock_forward, for: 7h, then: [{attention: {}, times: 0}]}
  - {at: 12m, report: {app: router, name: Link, status: success}, then: [{attention: {state: open, gone_at: now+6h}, times: 2}]}
  - at: 13m
    fault: clock_forward
    for: 5h50m
    then:
      - {attention: {}, before: 9m, times: 0}
      - {attention: {state: cleared, closure: recovered}, before: 10m, times: 2}
      - {send: {}, times: 0}
  - {at: 30m, report: {app: router, name: Link, status: success}, then: [{flaps: {flapping: false, good_since: null}}]}
  - {at: 31m, report: {app: router, name: Link, status: failed, summary: No carrier.}, then: [{reply: {value: {telling: told}}}]}

expect:
  master: {report_rows: 7}
  events:
    - {row: {conversation: master, plain: "Link: It is flapping, so this stays open until it has been good for 6 hours: No carrier."}, times: 1}
    - {send: {notice: {text: "It is flapping*No carrier."}}, times: 1}
