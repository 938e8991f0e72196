about: A worker is blocked on the owner for a week. Its work is not dispatched again, and the owner is told once.
lasts: 7d

config:
  coop: {tick: 1m}

workers:
  # It says the same thing again every ten minutes.
  - {name: stuck, style: blocks, polls: 5m, takes: 10m}
  - {name: spare, joins: 1h, polls: 1h}

steps:
  - bind_chief: {}
  - add_item: {title: Renew the certificate}

expect:
  # One wake assigns it, five see the repeats, and then there is one every six hours.
  coop: {held: 1, holds: 1, lines: 1, wakes: 33}
  master: {report_rows: 1, shows: "Renew the certificate: I need the owner's password"}
