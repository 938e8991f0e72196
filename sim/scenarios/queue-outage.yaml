about: A run adds a draft, and its queue then cannot be read. The next run still announces the draft.
lasts: 3h30m

config:
  queues:
    herald: {url: "http://herald.invalid/drafts"}
  jobs:
    - {id: herald, name: Herald, schedule: every 1h, command: draft-posts, queue: herald, notify: chief}

commands:
  - answers:
      - {drafts: herald, takes: 2m}
      - {text: Nothing new., times: 2}

steps:
  - {at: 61m, fault: queue_outage, for: 30m}

expect:
  jobs: {herald: {unknown: 1, approval_required: 1, success: 1, lines: 1}}
