about: >
  An item that has waited for a day is mentioned once a day, never in quiet hours, and not while the last mention is still
  unsent. The clock is stepped to pass the days.
start: 2027-03-01T12:00
lasts: 70m

config:
  coop: {tick: 1h}
  channels: {webhook: {url: "http://hook.invalid"}, push: webhook, quiet_hours: "23:00-07:00"}
  jobs:
    - {id: renew, name: Domain, hook: true, command: renew, notify: chief}
    - {id: backup, name: Backup, hook: true, command: backup, notify: chief}

commands:
  - {for: renew, answers: [{receipt: question, summary: "Renew it?"}]}
  - {for: backup, answers: [{receipt: failed, summary: Repo locked.}]}

steps:
  - {run_job: renew, then: [{delivery: {}, times: 0}]}
  - at: 2m
    fault: clock_forward
    for: 23h50m
    then:
      - {delivery: {}, before: 8m, times: 0}
      - {send: {notice: {kind: mention, text: "- Domain: Renew it?", status: question, link: "*run=run-1", job_id: renew, attention_id: need-1}}, times: 1}
  - {at: 15m, run_job: backup, every: 10s, times: 2}
  - {at: 16m, fault: clock_forward, for: 23h, then: [{delivery: {}, times: 0}]}
  - {at: 20m, fault: clock_forward, for: 14h, then: [{delivery: {}, times: 0}]}
  - at: 25m
    fault: clock_forward
    for: 7h
    then: [{send: {notice: {text: "- Domain: Renew it?\n- Backup: Repo locked. (2 times)", link: /, attention_id: null}}, times: 1}]
  - {at: 30m, fault: channel_down, for: 20m}
  - {at: 31m, fault: clock_forward, for: 1d, then: [{mention: {delivery_id: msg-3}, times: 1}]}
  - {at: 35m, fault: clock_forward, for: 1d, then: [{mention: {}, before: 14m, times: 0}]}

expect:
  outbox: {sent: 4}
