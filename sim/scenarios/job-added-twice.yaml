about: A client that got no answer sends its job again under the same key, and gets the job that it made. The key with another body is another job, and a removed job's id is not reused by chance.
lasts: 20m

steps:
  - {at: 50s, fault: crash_after_commit, on: job}
  - {at: 1m, add_job: {name: Water the plants, schedule: daily, command: water}, idempotency_key: one, twice: true}
  - {at: 3m, add_job: {name: Water the plants, schedule: weekly, command: water}, idempotency_key: one}
  - {at: 4m, edit_job: {id: water-the-plants, command: sprinkle}}
  - {at: 5m, add_job: {name: Water the plants, schedule: daily, command: water}, idempotency_key: one}
  - {at: 6m, run_job: water-the-plants}
  - {at: 7m, remove_job: water-the-plants}
  - {at: 8m, add_job: {name: Water the plants, schedule: daily, command: water}, idempotency_key: one}
  - {at: 9m, add_job: {id: feed, schedule: daily, command: feed}, idempotency_key: two, twice: true}
  - {at: 11m, add_job: {id: feed, schedule: weekly, command: feed}, idempotency_key: two}

expect:
  stored_jobs: 3
  refused: {conflict: 1}
  events:
    - {reply: {to: CreateJob, value: {job: {id: water-the-plants, command: water}}}, times: 2}
    - {reply: {to: CreateJob, value: {job: {id: water-the-plants, command: sprinkle}}}, times: 1}
    - {reply: {to: CreateJob, value: {job: {id: water-the-plants-2, schedule: weekly}}}, times: 1}
    - {reply: {to: CreateJob, value: {job: {id: water-the-plants-3}}}, from: 8m, times: 1}
    - {reply: {to: CreateJob, value: {job: {id: feed}}}, times: 2}
