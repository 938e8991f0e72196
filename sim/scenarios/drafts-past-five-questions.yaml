about: A job has five questions open, and then its queue gains a draft twice. New drafts get a line each, and never join an overflow item.
lasts: 10m

config:
  queues: {herald: {url: "http://herald.invalid/drafts"}}
  jobs:
    - {id: herald, hook: true, command: draft-posts, queue: herald, notify: chief}

commands:
  - answers: [{receipt: question, summary: "Post about topic {n}?", times: 5}, {drafts: herald, times: 2}]

steps:
  - {run_job: herald, every: 1m, times: 7}

expect:
  master: {report_rows: 7}
  events:
    - {attention: {status: approval_required, standalone: true, overflow: null, count: 1}, times: 2}
