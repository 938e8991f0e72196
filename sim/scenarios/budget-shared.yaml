about: >
  Jobs share a budget that cannot hold all their calls. One waits and gets its whole limit, one goes ahead with what is
  free, one waits until its deadline, one is cut in mid-reply, and the last is not made. The next day starts afresh.
start: 2027-03-01T23:40
lasts: 23m

config:
  coop: {tick: 1h}
  budget: {background_tokens_per_day: 12000}
  models: {default: {base_url: "http://model.invalid/v1", name: scripted, max_output_tokens: 7000}}
  jobs:
    - {id: slow, schedule: every 1d, prompt: Take your time., timeout: 5m}
    - {id: patient, schedule: every 1d, prompt: Wait your turn., timeout: 10m}
    - {id: hasty, schedule: every 1d, prompt: Be quick., timeout: 100s}
    - {id: starved, schedule: every 1d, prompt: Try anyway., timeout: 20s}
    - {id: wordy, schedule: every 1d, prompt: Say it all., timeout: 5m}

model:
  - {for: slow, answers: [{text: Slow., takes: 30s}, {text: Slower., takes: 2m}, {fault: model_hang}]}
  - {for: hasty, answers: [{text: Hasty., takes: 1m}]}
  - {for: wordy, answers: [{text: At length., tokens: 20000, takes: 1s}]}
  - {for: patient, answers: [{text: Patient., takes: 70s}]}

steps:
  - {at: 1m, run_job: slow}
  - {at: 61s, run_job: patient}
  - {at: 4m, run_job: slow}
  - {at: 241s, run_job: hasty}
  - {at: 255s, run_job: starved}
  - {at: 7m, run_job: slow}
  - {at: 421s, run_job: patient}
  - {at: 430s, cancel_run: slow}
  - {at: 10m, every: 1m, times: 3, run_job: wordy}
  - {at: 21m, run_job: starved}

expect:
  events:
    - {model_call: {conversation: "cron:job:patient", request: {max_tokens: 7000}}, from: 90s, before: 91s, times: 1}
    - {model_call: {conversation: "cron:job:hasty"}, from: 251s, before: 252s, times: 1}
    - {turn: {conversation: "cron:job:starved", failure: budget, error: "*held by other calls*"}, from: 275s, before: 276s}
    - {model_call: {conversation: "cron:job:patient"}, from: 430s, before: 431s, times: 1}
    - {turn: {conversation: "cron:job:wordy", failure: budget, error: "*ran out in the middle*", reply: At length.*}}
    - {turn: {conversation: "cron:job:wordy", failure: budget, error: "*is spent*"}}
    - {handover: {report: {summary: "*budget*"}}}
    - {model_call: {conversation: "cron:job:starved", request: {max_tokens: 7000}}, from: 21m, times: 1}
