about: >
  Jobs share the item of a model that refuses its key. It always shows a job that it still lists, and ends with the last
  of them. A second outage ends when the model leaves the config.
lasts: 20m

config:
  models:
    default: {name: scripted, base_url: "http://model.invalid"}
    cheap: {name: scripted, base_url: "http://cheap.invalid"}
  routing: {jobs: cheap}
  jobs:
    - {id: news, name: News, hook: true, prompt: Read., notify: chief}
    - {id: mail, name: Mail, hook: true, prompt: Read., notify: chief}
    - {id: books, name: Books, hook: true, prompt: Read., notify: chief}

steps:
  - {fault: model_refusal, for: 20m}
  - {at: 1m, run_job: news, then: [{attention: {shared: true, source: "engine:model:cheap", causes: [{job_id: news, name: News}]}}]}
  - at: 2m
    run_job: mail
    then: [{attention: {name: News, run_id: run-1, causes: [{job_id: news}, {job_id: mail, name: Mail}]}}, {run: {telling: joined}}]
  - {at: 3m, request: {acknowledge_all: {job: news}}, then: [{reply: {value: 0}}]}
  - {at: 4m, request: {answer_need: {need: need-1, text: Try again.}}, then: [{reply: {refusal: invalid, error: "*nothing would read an answer*"}}]}
  - at: 5m
    remove_job: news
    then:
      - {attention: {state: open, job_id: mail, name: Mail, link: "/c/cron:job:mail", run_id: null}}
      - {attention: {causes: [{job_id: news}]}, times: 0}
  - {at: 6m, edit_job: {id: mail, prompt: null, command: fetch-mail}, then: [{attention: {}, times: 0}]}
  - {at: 7m, run_job: mail, then: [{attention: {id: need-1, closure: recovered}}]}

  - {at: 8m, run_job: books}
  - {at: 9m, request: {acknowledge_all: {job: books}}, then: [{reply: {value: 1}}]}
  - {at: 10m, run_job: books}
  - at: 11m
    edit_config: {models: {default: {name: scripted, base_url: "http://model.invalid"}}, routing: null}
    then: [{attention: {id: need-3, closure: mended}, before: 1s}]

expect:
  master: {report_rows: 3}
  needs: 0
