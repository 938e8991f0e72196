about: A worker is blocked on the owner for a week. Its work is not dispatched again, and the owner is told once.
lasts: 7d

workers:
  - {name: stuck, style: blocks, polls: 10m, takes: 10m}
  - {name: spare, joins: 1h, polls: 1h}

steps:
  - bind_chief: {}
  - add_item: {title: Renew the certificate}

expect:
  coop: {held: 1, holds: 1, lines: 1}
  master: {report_rows: 1, shows: "Renew the certificate: I need the owner's password"}
