about: The wake door's answer is lost, and the node then dies. The wake is never run under a second id.
lasts: 20m

workers:
  - {name: builder, takes: 2m}

model:
  - answers: [{decides: soundly, takes: 30s}]

steps:
  - bind_chief: {}
  - add_item: {title: Fix the login redirect}
  - {fault: wake_response_lost, for: 10m}
  # This strikes the commit in which the door takes the wake.
  - {fault: crash_after_commit, on: coop_run, skip: 1}

expect:
  restarts: 1
  # One wake assigns the item, and one closes it.
  model_calls: 2
  coop: {wakes: 2, done: 1}
