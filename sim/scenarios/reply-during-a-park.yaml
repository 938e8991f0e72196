about: >
  The owner replies on a blocked item just before a wake tells them about it.
  That reply is no reason to tell them again. The swarm found this.
lasts: 10m

model:
  - {answers: [{takes: 40s}]}

workers:
  - {name: stuck, style: blocks, takes: 1m}

steps:
  - bind_chief: {}
  - add_item: {title: Renew the certificate}
  - {fault: reply_during_wake, at: 1m, for: 2m}

expect:
  coop: {lines: 1}
