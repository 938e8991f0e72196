about: A job's fields are tidied as it is saved. Each that cannot stand, alone or beside another, is refused by name, and the job stays as it was.
lasts: 5m

config:
  mcp: {files: {command: files-server}}
  jobs:
    - {id: filed, schedule: daily, command: c}

steps:
  - add_job: {id: " Tidy ", name: " Tidy up ", schedule: daily, prompt: "One.\r\nTwo. ", tools: [" Write ", "", files__list], timeout: 5m, notify: Chief}
  - add_job: {id: first, schedule: "at 2027-03-01T00:02", command: c}
  - request: {create_job: {job: {id: quiet, schedule: daily, command: c, notify: "False"}}}
  - {at: 1s, add_job: {id: second, after: first, command: c}}
  - {at: 2s, add_job: {id: third, after: second, command: c}}
  - {at: 10s, request: {edit_job: {id: tidy, patch: '{"timeout": null, "secrets": []}'}}}
  - {at: 1m, request: {edit_job: {id: tidy, patch: '["paused"]'}}}
  - {at: 1m, request: {edit_job: {id: tidy, patch: '{"colour": "red"}'}}}
  - {at: 1m, request: {edit_job: {id: tidy, patch: '{"retries": "many"}'}}}
  - {at: 1m, request: {edit_job: {id: tidy, patch: '{"timeout": "soon"}'}}}
  - {at: 1m, request: {edit_job: {id: tidy, patch: '{"id": "another"}'}}}
  - {at: 1m, request: {edit_job: {id: tidy, patch: '{"precheck": "a\u0000b"}'}}}
  - {at: 1m, edit_job: {id: tidy, retries: -1}}
  - {at: 1m, edit_job: {id: tidy, retries: 101}}
  - {at: 1m, edit_job: {id: tidy, notify_on: sometimes}}
  - {at: 1m, edit_job: {id: tidy, notify: pigeon}}
  - {at: 1m, edit_job: {id: tidy, notify: ntfy}}
  - {at: 1m, edit_job: {id: tidy, queue: herald}}
  - {at: 1m, edit_job: {id: tidy, model: large}}
  - {at: 1m, edit_job: {id: tidy, tools: [shell]}}
  - {at: 1m, edit_job: {id: tidy, secrets: [$TOKEN]}}
  - {at: 1m, edit_job: {id: tidy, command: c}}
  - {at: 1m, edit_job: {id: tidy, grace: 1h}}
  - {at: 1m, edit_job: {id: tidy, watch: "https://shop.invalid/kettle | grep EUR"}}
  - {at: 1m, edit_job: {id: tidy, watch: "https:///kettle"}}
  - {at: 1m, edit_job: {id: tidy, schedule: "at 2027-02-01T09:00"}}
  - {at: 1m, edit_job: {id: first, after: third}}
  - {at: 1m, edit_job: {id: first, after: nobody}}
  - {at: 1m, add_job: {id: tea, schedule: daily, remind: Tea.}}
  - {at: 1m, add_job: {id: tidy, schedule: daily, command: c}}
  - {at: 1m, add_job: {id: orphan, after: absent, command: c}}
  - {at: 1m, request: {edit_job: {id: filed, patch: '{"name": "Mine"}'}}}
  - {at: 1m, request: {remove_job: {id: filed}}}
  - {at: 1m, edit_job: {id: absent, paused: true}}
  - {at: 1m, remove_job: absent}
  - {at: 1m, run_job: absent}
  - {at: 1m, rotate_job: absent}
  - {at: 1m, rotate_job: tidy}
  - {at: 1m, request: {cancel_run: {id: run-99}}}
  # Its time has passed by now, which only a new schedule is refused for.
  - {at: 4m, edit_job: {id: first, name: Done with}}

expect:
  stored_jobs: 5
  events:
    - job: {job: {id: tidy, name: Tidy up, prompt: "One.\nTwo.", tools: '["write","files__list"]', timeout: 5m, notify: chief}}
    - job: {job: {id: tidy, timeout: null, secrets: [none]}}
    - job: {job: {id: quiet, notify: none}}
    - job: {job: {id: first, name: Done with}}
    - {job: {job: {id: tidy}}, from: 1m, times: 0}
    - reply: {refusal: invalid, error: a job is a JSON object*}
    - reply: {error: "colour: a job has no such field; it has id, name, schedule*"}
    - reply: {error: 'retries: it must be a whole number, not "many"'}
    - reply: {error: "timeout: *soon*"}
    - reply: {error: "id: it cannot change*"}
    - reply: {error: "precheck: it holds a NUL character"}
    - reply: {error: "retries: it is negative"}
    - reply: {error: "retries: it is over the limit of 100"}
    - reply: {error: 'notify_on: "sometimes" is not one of results, always, actionable'}
    - reply: {error: 'notify: "pigeon" is not one of chief, *none'}
    - reply: {error: "notify: ntfy is not configured*"}
    - reply: {error: 'queue: "herald" is not defined; add it under queues*'}
    - reply: {error: 'model: "large" is not one of default'}
    - reply: {error: 'tools: "shell" is not one of read, *files'}
    - reply: {error: "secrets: it takes the names of variables*"}
    - reply: {error: "command: a job takes only one of*"}
    - reply: {error: "grace: it goes with expect: true"}
    - reply: {error: "watch: an address stands alone*"}
    - reply: {error: "watch: it is not a valid http*"}
    - reply: {error: "schedule: *is in the past*"}
    - reply: {error: "after: it would make a cycle: first after third after second after first"}
    - reply: {error: 'after: there is no job "nobody" to follow'}
    - reply: {error: 'after: there is no job "absent" to follow'}
    - reply: {error: "notify: a reminder must go somewhere*"}
    - reply: {refusal: conflict, error: there is already a job "tidy"*}
    - {reply: {refusal: conflict, error: "*belongs to pippa.yaml*"}, times: 2}
    - {reply: {refusal: not_found, error: there is no job "absent"*}, times: 4}
    - reply: {to: RotateToken, refusal: conflict, error: "*has no address*"}
    - reply: {to: CancelRun, refusal: not_found}
