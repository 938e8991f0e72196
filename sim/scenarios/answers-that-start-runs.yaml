about: An answer starts a run at once if the owner asks for that. One that comes during a run gets one more, and one that a waiting run will read gets none.
lasts: 1h

config:
  max_concurrent_runs: 1
  jobs:
    - {id: tidy, schedule: "1-3 0 * * *", command: tidy, secrets: [A_TOKEN, B_TOKEN], notify: chief}
    - {id: other, schedule: "4 0 * * *", command: other, notify: chief}
    - {id: tea, schedule: "5 0 * * *", remind: Tea?, notify: chief}

commands:
  - {for: tidy, answers: [{receipt: question, summary: "Delete archive {n}?", times: 3}, {takes: 5m, times: 9}]}
  - {for: other, answers: [{receipt: question, summary: Which one?}, {}]}

steps:
  - {at: 6m, answer: {job: tidy, question: archive 1, text: No hurry.}}
  - {at: 6m, request: {answer_need: {need: need-5, text: Thanks., now: true}}}
  - {at: 10m10s, answer: {job: tidy, question: archive 2, text: Now., now: true}}
  - {at: 11m, answer: {job: tidy, question: archive 3, text: And this., now: true}}
  - {at: 12m, run_job: other}
  - {at: 13m, answer: {job: other, question: any, text: While you wait., now: true}}
  - {at: 40m, read_jobs: true}
  - {at: 41m, run_job: tidy}

expect:
  jobs: {tidy: {runs: 6}, other: {runs: 2}, tea: {runs: 1}}
  events:
    - {command: {line: tidy, secrets: A_TOKEN B_TOKEN, answers: "*No hurry.*Now.*"}, from: 10m10s, before: 10m11s}
    - command: {line: tidy, answers: '[{"question":"Delete archive 3?","answer":"And this.*'}
    - {command: {line: tidy, answers: null}, from: 41m}
    - command: {line: other, answers: "*While you wait.*"}
    - {run_shown: {job: tidy, manual: true, by_answer: true, why: Your answer started it*}, times: 2}
    - reply: {to: RunJob, value: {job: tidy, state: running}}
    - {job: {answer_waits: true}, from: 16m, times: 0}
