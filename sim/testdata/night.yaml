about: A night with one of everything that a capture takes. Each word of the owner's own starts with zq.
start: 2027-03-01T20:00
lasts: 14h
config:
  owner: zqowner
  timezone: Asia/Seoul
  coop: {tick: 1m}
  models:
    default: {api: ollama, name: zqsmall}
    zqbig: {api: ollama, name: zqlarge, price: {input: 3, output: 15}}
  channels:
    webhook: {url: "https://zqhost.invalid/zqpath"}
    push: webhook
  queues: {zqdrafts: {url: "http://zqqueue.invalid/"}}
  jobs:
    - {id: zqbackup, name: zqnas copy, schedule: every 20m, command: zqrsync --to zqvault, notify: chief, push: true}
    - {id: zqmail, schedule: "15 * * * *", prompt: Read zqinbox., precheck: zqpeek, model: zqbig, notify: chief}
    - {id: zqposts, schedule: every 5h, command: zqwrite, queue: zqdrafts, notify: webhook, secrets: [ZQTOKEN]}
    - {id: zqpage, schedule: every 2h, watch: zqcurl zqshop, command: zqcompare, notify: chief}
    - {id: zqdeploy, hook: true, retries: 1, command: zqship, notify: chief}
    - {id: zqsmoke, after: zqdeploy, command: zqprobe, timeout: 2m, notify: chief}
    - {id: zqcamera, schedule: every 3h, expect: true, grace: 10m, notify: chief}
commands:
  - for: zqbackup
    answers: [{text: zqfine, takes: 1m, times: 5}, {text: zqdisk is full, exit: 23, takes: 5s, times: 9}, {text: zqfine, takes: 1m, times: 4}]
  - {for: zqpeek, answers: [{text: zqletters, times: 3}, {}]}
  - {for: zqposts, answers: [{drafts: zqdrafts, receipt: approval_required, summary: A zqpost waits.}]}
  - {for: zqcurl zqshop, answers: [{text: "zqprice {n}", times: 2}, {text: zqunreachable, exit: 7}]}
  - {for: zqpage, answers: [{receipt: question, summary: "Buy zqlamp at {n}?"}]}
  - {for: zqdeploy, answers: [{exit: 1}, {text: zqshipped, takes: 30s}]}
  - {for: zqsmoke, answers: [{takes: 1h}]}
model:
  - for: zqmail
    answers:
      - {tool: read, arguments: '{"path": "zqnotes"}'}
      - {receipt: question, summary: "Pay *zqlandlord*?", takes: 20s}
      - {receipt: question, summary: "Pay  zqlandlord?", takes: 20s}
      - {receipt: blocked, summary: "zqimap said no, try {n}", key: zqlogin, takes: 20s, times: 2}
      - {receipt: empty, summary: zqnothing, takes: 20s}
workers:
  - {name: zqbuilder, style: blocks, takes: 3h}
steps:
  - bind_chief: {}
  - {at: 10m, add_item: {title: Mend zqlogin, body: zqdetails}}
  - {at: 30m, say: Hello zqfriend., in: zqside}
  - {at: 40m, ask: {app: zqapp, text: zqweather, automated: true}}
  - {at: 50m, add_job: {id: zqpill, schedule: every 4h, remind: Take zqmedicine., notify: chief}}
  - {at: 65m, every: 3h, report: {app: zqapp, name: "zqdisk: root", status: failed, summary: "zqusage {n}", key: zqkey}}
  - {at: 90m, ping: {job: zqcamera, signal: fail, body: zqlens}}
  - {at: 2h5m, hook: {job: zqdeploy, body: zqcommit}}
  - {at: 150m, every: 4h, ack: all}
  - {at: 4h20m, answer: {job: zqmail, question: any, text: zqyes}}
  - {at: 5h5m, reply_to_item: item-1}
  - {at: 6h30s, fault: crash, for: 2h}
  - {at: 9h10m, snooze: 1h}
  - {at: 9h30m, edit_job: {id: zqbackup, schedule: every 45m}}
  - {at: 11h, run_job: zqposts}
