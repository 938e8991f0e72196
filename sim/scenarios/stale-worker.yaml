about: A worker reports after its work was given to another. That is a conflict, and nothing changes.
lasts: 2h

workers:
  - {name: slow, style: stale, takes: 40m}
  - {name: quick, joins: 10m, takes: 20m}

steps:
  - bind_chief: {}
  - add_item: {title: Port the importer}

expect:
  faults: {stale_worker: 1}
  coop: {done: 1, holds: 2}
  master: {report_rows: 0}
