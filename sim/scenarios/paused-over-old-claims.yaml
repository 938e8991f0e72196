about: The clock goes back, and a job gets a new schedule and a pause. The old schedule's runs are not taken for slots of the pause.
lasts: 70m

steps:
  - {add_job: {id: tick, schedule: "5-59/10 * * * *", command: tick}}
  - {at: 32m, fault: clock_back, for: 31m}
  - {at: 33m, edit_job: {id: tick, schedule: "*/10 * * * *", paused: true}}
  - {at: 65m, edit_job: {id: tick, paused: false}}

expect:
  events: [{run: {job: tick, while_paused: 3}}]
