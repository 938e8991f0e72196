about: An every-minute job fails for a day. That is one line, and one item with a count.
lasts: 1d

config:
  coop: {tick: 1h} # Coop is idle here, and its ticks would be most of the run.
  jobs:
    - {id: ping, name: Ping, schedule: "* * * * *", command: ping-server, notify: chief}

commands:
  - {for: ping-server, answers: [{text: "No route to host, attempt {n}", exit: 1}]}

expect:
  master: {report_rows: 1}
  needs: 1
  folded: 1439..
