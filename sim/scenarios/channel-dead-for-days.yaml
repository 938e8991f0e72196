about: After three days of failures, messages as old are given up on and a newer one still waits. An old one that the owner retries gets a fair try.
lasts: 2h

config:
  coop: {tick: 1h}
  channels: {webhook: {url: "http://hook.invalid"}, push: webhook}

steps:
  - {fault: channel_down, for: 90m}
  - {report: {app: journal, name: "Feed {n}", status: failed, summary: Down.}, every: 1m, times: 2}
  - {at: 80m, fault: clock_forward, for: 3d}
  - at: 80m
    report: {app: journal, name: Mail, status: failed, summary: Down.}
    then:
      - {delivery: {id: msg-1, state: undeliverable}}
      - {delivery: {id: msg-2, state: undeliverable, attempts: 0, error: connection refused}}
      - {delivery: {id: msg-3, state: sent}}
      - {attention: {name: Channel webhook, closure: mended}}
  - {at: 110m, fault: channel_down, for: 10s}
  - {at: 110m, outbox: retry, then: [{reply: {value: 2}}, {delivery: {state: undeliverable}, times: 0}]}

expect:
  outbox: {sent: 3}
