about: A job's prompt says "remind me in a minute", and its model tries to. Jobs cannot schedule jobs.
lasts: 15m

config:
  jobs:
    - {id: tea, schedule: every 10m, prompt: Remind me in a minute., notify: chief}

model:
  - answers:
      - {tool: schedule, arguments: '{"action": "add", "job": {"name": "Tea", "schedule": "every 1m", "remind": "Tea."}}'}
      - {text: I may not do that., receipt: noop}

expect:
  stored_jobs: 0
  tools: {called: 1, failed: 1}
