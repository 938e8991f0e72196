about: >
  A shorter keep_output applies at once. The model no longer reads what has expired, the owner's own words stay, and a
  failure's output is kept for as long as its item is open.
lasts: 45m

config:
  coop: {tick: 1h}
  jobs:
    - {id: digest, hook: true, prompt: Write the digest., notify: chief}
    - {id: backup, hook: true, command: backup, notify: chief}
    - {id: sync, hook: true, command: sync, notify: chief}

model:
  - {when: Write the digest, answers: [{text: Rain all week., receipt: success}]}
commands:
  - {for: backup, answers: [{text: Repo locked., exit: 1}]}
  - {for: sync, answers: [{text: No route., exit: 1}]}

steps:
  - run_job: digest
  - {at: 1m, run_job: backup}
  - {at: 2m, run_job: sync}
  - {at: 4m, request: {acknowledge: {id: need-2}}}
  - {at: 14m, say: "Any sun?", in: "cron:job:digest", then: [{model_call: {request: {messages: [{text: "Rain all week.*"}]}}}]}
  - at: 15m
    edit_config: {keep_output: 10m, keep_failed_output: 20m}
    then:
      - {row: {run_id: run-1, expired: true, text: (This output expired after 10m.)}, times: 2, before: 1s}
      - {turn: {id: run-1, text: (This output expired after 10m.), reply: (This output expired after 10m.)}}
      - {run: {id: run-1, output_expired: true}, times: 1}
      - {expiry: {run_id: run-1}, removed: true}
      - {row: {expired: true}, times: 2}
  - at: 16m
    say: "And next week?"
    in: "cron:job:digest"
    then:
      - {model_call: {request: {messages: [{text: "*Rain all week.*"}]}}, times: 0}
      - {row: {run_id: run-3, text: (This output expired after 20m.)}, from: 6m, before: 8m, times: 1}
      - {row: {run_id: run-2}, times: 0}
  - {at: 40m, ack: all, then: [{row: {run_id: run-2, expired: true}, before: 2m}]}

expect:
  runs: 3
