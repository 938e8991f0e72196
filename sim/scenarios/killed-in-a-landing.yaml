about: The node dies just after git has moved the branch. The work lands once, and what needs it follows.
lasts: 1h

config:
  coop:
    projects:
      site: {repo: /site, check: make test, workers: [builder]}

workers:
  - {name: stranger}
  - {name: builder, joins: 2m}

steps:
  - bind_chief: {authority: [close, defer]}
  - add_item: {title: Port the importer, project: site}
  - {at: 1s, add_item: {title: Release it, project: site, needs: [item-1]}}
  - {fault: crash_in_landing, for: 1h}

expect:
  faults: {crash_in_landing: 1}
  coop: {done: 2, holds: 2, checks: 2, landings: 2}
  master: {report_rows: 0}
