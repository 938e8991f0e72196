about: >
  A worker asks a question and then finishes, while the wake about the question is under way. The owner hears that the
  check cannot run, and gets neither the old question nor that line again.
seed: 521
lasts: 3m

config:
  coop: {projects: {site: {repo: /site, check: make test, workers: [w4]}}}
model:
  - answers: [{takes: 10s}]
workers:
  - {name: w4, takes: 40s}

steps:
  - {bind_chief: {}}
  - {add_item: {title: Work 1, project: site}}
  - {fault: git_outage, for: 4m}
  - {at: 2m, coop: [{report_work: {item: item-1, report: {kind: blocked, text: "Which way?"}}}]}

expect:
  master: {report_rows: 1, shows: cannot be checked yet}
