about: >
  The owner replies on an item while a wake decides to resend its envelope.
  The resend must not put the reply off. The swarm found this.
lasts: 4m

config:
  coop: {envelope_ttl: 2m}

model:
  - {answers: [{takes: 40s}]}

workers:
  - {name: silent, style: deaf}

steps:
  - bind_chief: {}
  - add_item: {title: Renew the certificate}
  - {at: 3m, reply_to_item: item-1}

expect:
  coop: {wakes: 4, lines: 0}
