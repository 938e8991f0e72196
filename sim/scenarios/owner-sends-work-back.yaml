about: >
  The owner speaks during the wake that would close an item, so it takes another. Later they return the
  landed work, and move it to a second worker. It lands again, and they are told nothing.
lasts: 2h

config:
  coop:
    projects:
      site: {repo: /site, check: make test, workers: [first, second]}

model:
  - {answers: [{takes: 40s}]}

workers:
  - {name: first, takes: 10m}
  - {name: second, joins: 5m}

steps:
  - bind_chief: {authority: [close, defer]}
  - add_item: {title: Port the importer, project: site}
  - {at: 6m, fault: say_during_wake, for: 30m}
  - {at: 1h, return_item: item-1}
  - {at: 63m, move_item: {item: item-1, to: second}}

expect:
  faults: {say_during_wake: 1}
  coop: {done: 1, holds: 3, checks: 2, landings: 2, failed: 1}
  master: {report_rows: 0}
