about: The owner has answered a Coop item's question, and the clock goes back. The question still cannot be reopened.
lasts: 12m

workers:
  - {name: w1, takes: 1m, style: blocks}

steps:
  - {bind_chief: {}}
  - {add_item: {title: Work 1}}
  - {at: 8m, ack: all}
  - {at: 9m, reply_to_item: item-1}
  - {at: 9m30s, fault: clock_back, for: 2h}
  - {at: 10m, request: {reopen: {id: need-1}}}

expect:
  events: [{reply: {error: "the cause of need-1 has gone*"}}]
