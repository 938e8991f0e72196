about: >
  Two flapping sources each have a failure and a question in their overflow item. After six good hours only the questions are
  left, whether or not the owner closed the failure first.
lasts: 20m

steps:
  - {report: {app: router, name: Link, status: failed, summary: Down.}, every: 10s, times: 3}
  - {at: 5s, report: {app: router, name: Link, status: success}, every: 10s, times: 3}
  - {at: 1m, report: {app: router, name: Link, status: question, summary: "Use line {n}?"}, every: 1s, times: 6}
  - {at: 2m, report: {app: router, name: Link, status: failed, summary: Down.}, then: [{attention: {id: need-9, flapping: true, count: 2}}]}

  - {at: 3m, report: {app: router, name: Mail, status: failed, summary: Down.}, every: 10s, times: 3}
  - {at: 3m5s, report: {app: router, name: Mail, status: success}, every: 10s, times: 3}
  - {at: 4m, report: {app: router, name: Mail, status: question, summary: "Use server {n}?"}, every: 1s, times: 6}
  - {at: 5m, report: {app: router, name: Mail, status: failed, summary: Down.}}

  - {at: 6m, report: {app: router, name: Link, status: success}}
  - {at: 6m, report: {app: router, name: Mail, status: success}}
  - {at: 7m, request: {acknowledge: {id: need-18.2}}}
  - at: 8m
    fault: clock_forward
    for: 6h
    then:
      - {attention: {id: need-9, state: open, status: question, count: 1, flapping: false, gone_at: null}, times: 1}
      - {attention: {id: need-18, state: open, count: 1, gone_at: null}, times: 1}

expect:
  needs: 12
