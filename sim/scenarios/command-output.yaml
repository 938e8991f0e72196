about: What commands print reaches the owner as a terminal would show it, with no secret and no receipt, and a failure is named by its last words.
lasts: 10m
secrets: [TOKEN=hunter2-abc, LONG_TOKEN=hunter2-abc-def, PORT=8080]

config:
  channels: {telegram: {token_env: BOT, chat_id: 1}}
  jobs:
    - {id: bar, schedule: "5 0 * * *", command: bar, notify: telegram}
    - {id: leak, schedule: "5 0 * * *", command: leak, notify: telegram}
    - {id: broken, schedule: "5 0 * * *", command: broken, notify: chief}
    - {id: wordy, schedule: "5 0 * * *", command: wordy, notify: chief}
    - {id: gated, schedule: "5 0 * * *", precheck: gate, command: never, notify: chief}
    - {id: brief, schedule: "5 0 * * *", prompt: Log in with hunter2-abc and brief me., notify: telegram}
    - {id: quiet, schedule: "5 0 * * *", command: quiet, notify: telegram}
    - {id: tea, schedule: "5 0 * * *", remind: Tea., notify: telegram}
    - {id: hooked, hook: true, command: take, notify: none}

commands:
  - for: bar
    answers:
      - text: "\e]0;title\a10%\r55%\r100%\nDownloading\rDone\e[K now\nold line\e[2Knew\nabcdef\rxy\ntypo\b\b\bre\e[1;32m!\e[0m\nfirst\rab\e[K\rcde\rf"
        receipt: success
        stderr: 1 warning
  - {for: leak, answers: [{text: "Port 8080, hunter2-\e[1mabc\e[0m and hunter2-abc-def."}]}
  - {for: broken, answers: [{text: Copying., stderr: "Trying.\n\e[31mdisk full\e[0m", exit: 3}]}
  - {for: wordy, answers: [{text: A long complaint., tokens: 400, exit: 1}]}
  - {for: gate, answers: [{text: No network., exit: 2}]}
  - {for: quiet, answers: [{receipt: noop}]}
model:
  - answers: [{text: All is **calm**., receipt: success}]

steps:
  - {at: 1m, hook: {job: hooked, body: "token=hunter2-abc"}}
  - {at: 9m, read_jobs: true}

expect:
  master: {shows: ["broken: exit status 3: disk full", "gated: the precheck failed with exit status 2: No network."]}
  events:
    - send: {notice: {job: bar, plain: true, body: "100%\nDone now\nnew\nxycdef\ntre!\nfde\n1 warning"}}
    - send: {notice: {job: leak, body: "Port 8080, [TOKEN] and [LONG_TOKEN]."}}
    - send: {notice: {job: brief, kind: result, plain: false, body: "All is **calm**."}}
    - send: {notice: {job: tea, kind: reminder, body: Tea.}}
    - {send: {notice: {job: quiet}}, times: 0}
    - command: {line: take, input: "token=[TOKEN]"}
    - model_call: {request: {messages: [{text: "*Log in with [TOKEN] and*"}]}}
    - {command: {line: never}, times: 0}
    - {row: {conversation: "cron:job:brief", kind: report}, times: 0}
    - run_shown: {job: bar, notified: telegram, output: "100%*CRON_OUTCOME*1 warning", why: "*Its own notification was put in the outbox for telegram."}
    - run_shown: {job: broken, failure: exit, output: "Copying.\nTrying.\ndisk full\nfailed: exit status 3: disk full", why: "The run broke, so it counts as failed: exit status 3: disk full.\n*"}
    - run_shown: {job: wordy, summary: "exit status 1: A long complaint.*…"}
    - run_shown: {job: gated, failure: precheck}
    - run_shown: {job: quiet, notified: null, why: "*Nothing went to telegram: the job sends no message for this outcome*"}
    - run_shown: {job: tea, output: Tea., why: "It is a reminder, which always has the status question.\n*"}
    - run_shown: {job: hooked, why: "A delivery to its hook started it (trigger-1).*The job is not set to tell you*"}
    - attention: {job: tea, reminder: true, standalone: true}
