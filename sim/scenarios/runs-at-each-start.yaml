about: An @reboot job runs once at each start of the node, and not when only the scheduler restarts. A relative time is fixed when saved.
lasts: 5h
config:
  jobs:
    - {id: mount, schedule: "@reboot", command: mount-nas, notify: chief}
steps:
  - {at: 30m, add_job: {id: tea, schedule: in 2 hours, remind: Tea, notify: chief}}
  - {at: 1h, fault: crash, for: 5m}
  - {at: 2h, fault: panic, on: scheduler}
  - {at: 3h, fault: stop, for: 5m}
expect:
  jobs: {mount: {runs: 3}, tea: {runs: 1}}
