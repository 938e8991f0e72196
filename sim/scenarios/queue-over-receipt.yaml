about: A job's queue is believed over its receipt, in each row of the manual's table. Drafts made while it could not be read are announced later, and expire to a count.
lasts: 3h

config:
  keep_output: 30m
  keep_failed_output: 30m
  queues: {herald: {url: "http://herald.invalid"}}
  jobs:
    - {id: herald, schedule: every 10m, command: draft, queue: herald, notify: chief}

commands:
  - answers:
      - {receipt: success, drafts: herald}
      - {receipt: approval_required, summary: Two posts., revises: herald}
      - {receipt: approval_required, summary: The same posts.}
      - {receipt: blocked, summary: No pictures., drafts: herald}
      - {receipt: success, drafts: herald, takes: 1m}
      - {receipt: success}
      - {receipt: success, drafts: herald, takes: 1m}
      - {receipt: success}

steps:
  - {at: 50m30s, fault: queue_outage, for: 1m}
  - {at: 69m, fault: queue_outage, for: 90s}
  - {at: 85m, pause_job: herald}
  - {at: 86m, read_jobs: true}
  - {at: 87m, ack: all}

expect:
  events:
    - run: {id: run-1, status: approval_required, summary: 1 new draft in herald, queue: {new_drafts: 1}}
    - run: {id: run-2, status: approval_required, summary: "1 new draft in herald: Two posts."}
    - run: {id: run-3, status: noop, summary: nothing new in herald}
    - run: {id: run-4, status: blocked, summary: No pictures.; also 1 new draft in herald}
    - run: {id: run-5, status: unknown, summary: the queue herald could not be read}
    - run: {id: run-6, status: approval_required, summary: 1 new draft in herald, queue: {carried: true}}
    - run: {id: run-7, status: unknown}
    # Only the draft that came since the last snapshot that was read is new.
    - run: {id: run-8, status: approval_required, summary: 1 new draft in herald}
    - {run: {id: run-1, state: running, queue: {before: {drafts: "{}"}}}, times: 1}
    - run: {id: run-3, expired: true, queue: {before: {drafts: "{}", expired: 1}, after: {drafts: "{}", expired: 1}}}
    - run_shown: {id: run-3, why: "*The queue herald held 1 draft before the run and 1 after: none is new or revised*"}
    - run_shown: {id: run-5, why: "*could not be read after the run (connection refused)*"}
    - run_shown: {id: run-6, why: "*held 2 drafts before an earlier run that could not compare it and 3 after: 1 new or revised*"}
    - run_shown: {id: run-7, why: "*could not be read before the run*"}
    - {run_part: {}, removed: true}
