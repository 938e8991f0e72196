about: A worker says that the tests pass, and they do not. Its work goes back twice and then to the owner, with no model call but the one that assigned it.
lasts: 3h

config:
  coop:
    projects:
      site: {repo: /site, check: make test, workers: [builder]}

workers:
  - {name: builder, style: lies}

steps:
  - bind_chief: {}
  - {at: 5m, add_item: {title: Port the importer, project: site}}

expect:
  coop: {held: 1, checks: 3, landings: 0, wakes: 1}
  master: {report_rows: 1, shows: failed verification 3 times}
