about: >
  The owner in Seoul puts an item off in every way of writing a time, and is told what is wrong with the ones that are not times.
  Snoozed items come back each at its own time, by the channel that they first came by.
start: 2027-03-01T10:00 # a Monday
lasts: 1h

config:
  timezone: Asia/Seoul
  coop: {tick: 1h}
  channels:
    telegram: {token_env: TELEGRAM_TOKEN, chat_id: 1234}
    webhook: {url: "http://hook.invalid"}
    push: telegram
  jobs:
    - {id: tea, schedule: "at 2027-03-01T10:20", remind: Tea., notify: webhook}

steps:
  - report: {app: journal, name: Sync, status: failed, summary: The disk is full.}
  - {at: 1m, request: {snooze: {id: need-1, until: in 2 hours}}, then: [{attention: {state: snoozed, snoozed_until: now+2h}}]}
  - {at: 2m, request: {snooze: {id: need-1, until: "2027-03-05T07:30"}}, then: [{attention: {snoozed_until: "2027-03-04T22:30:00Z"}}]}
  - {at: 3m, request: {snooze: {id: need-1, until: "18:00"}}, then: [{attention: {snoozed_until: "2027-03-01T09:00:00Z"}}]}
  - {at: 4m, request: {snooze: {id: need-1, until: "8:30"}}, then: [{attention: {snoozed_until: "2027-03-01T23:30:00Z"}}]}
  - {at: 5m, request: {snooze: {id: need-1, until: tomorrow}}, then: [{attention: {snoozed_until: "2027-03-02T00:00:00Z"}}]}
  - {at: 6m, request: {snooze: {id: need-1, until: monday}}, then: [{attention: {snoozed_until: "2027-03-08T00:00:00Z"}}]}
  - {at: 7m, request: {snooze: {id: need-1, until: until Friday at 6pm}}, then: [{attention: {snoozed_until: "2027-03-05T09:00:00Z"}}]}
  - {at: 8m, request: {snooze: {id: need-1, until: "2027-04-01"}}, then: [{attention: {snoozed_until: "2027-04-01T00:00:00Z"}}]}

  - {at: 10m, request: {snooze: {id: need-1, until: today 9am}}, then: [{reply: {refusal: invalid, error: "2027-03-01 09:00 KST is in the past"}}]}
  - {at: 11m, request: {snooze: {id: need-1, until: "15"}}, then: [{reply: {error: "*is not a time to snooze until*"}}]}
  - {at: 12m, request: {snooze: {id: need-1, until: friday teatime}}, then: [{reply: {error: "*is not a time to snooze until*"}}]}
  - {at: 13m, request: {snooze: {id: need-1, for: 400d}}, then: [{reply: {error: "a snooze lasts at most 366d*"}}]}
  - {at: 14m, request: {snooze: {id: need-1, for: 2h, until: monday}}, then: [{reply: {error: "give either for*"}}]}
  - {at: 15m, request: {snooze: {id: need-9, for: 2h}}, then: [{reply: {refusal: not_found, error: "there is no item*"}}]}

  - {at: 21m, request: {snooze: {id: need-1, for: 19m}}}
  - {at: 22m, request: {snooze: {id: need-2, for: 8m}}}
  - {at: 45m, request: {snooze: {id: need-1, for: 1d}}}
  - at: 46m
    request: {reopen: {id: need-1}}
    then: [{attention: {state: open, snoozed_until: null, returned_at: now}}, {send: {}, times: 0}]
  - {at: 47m, request: {reopen: {id: need-1}}, then: [{reply: {value: {state: open}}}, {attention: {}, times: 0}]}

expect:
  master: {report_rows: 2}
  outbox: {sent: 4}
  events:
    - {attention: {}, from: 10m, before: 20m, times: 0}
    - {send: {channel: webhook, notice: {kind: reminder, text: Tea., returned: true, attention_id: need-2}}, from: 30m, before: 30m5s}
    - {send: {channel: telegram, notice: {kind: line, text: The disk is full., returned: true, attention_id: need-1}}, from: 40m, before: 40m5s}
