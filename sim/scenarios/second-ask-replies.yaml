about: A model that forgets its receipt is asked once more, and replies in each way that models do. A job that cannot report is not asked, and its unknown outcomes are no worry.
lasts: 55m

config:
  channels: {telegram: {token_env: BOT, chat_id: 1}}
  jobs:
    - {id: backup, schedule: every 10m, prompt: Check the backup., notify: telegram}
    - {id: muse, schedule: every 15m, prompt: Muse., notify: none}

model:
  - for: receipts
    answers:
      - text: "```json\n{\"status\": \"failed\", \"summary\": \"Disk full.\", \"key\": \"disk\"}\n```"
      - {text: Sorry., receipt: failed, summary: Still full., key: disk}
      - text: '{"status": "fine"}'
      - text: I cannot say.
      - {receipt: success}
  - {for: backup, answers: [{text: It went badly.}, {text: "CRON_OUTCOME: bad"}]}
  - {for: muse, answers: [{text: Hmm.}]}

steps:
  - {at: 54m, read_jobs: true}

expect:
  master: {report_rows: 1}
  jobs: {backup: {failed: 2, unknown: 2, success: 1}, muse: {unknown: 3, model_calls: 3}}
  events:
    - run_shown: {job: backup, summary: Disk full., why: "The answer's last line is not a receipt, so Pippa asked the model once more*The receipt that it then gave said failed.*"}
    - run_shown: {summary: Still full., why: "The receipt on the last line is malformed*With no new line, nothing went to telegram either."}
    - run_shown: {why: "*The second ask brought none: its receipt is malformed (\"fine\" is not a status*"}
    - run_shown: {why: "*The second ask brought none: its reply is not a receipt.*"}
    - run_shown: {job: muse, why: "The model was not asked for a receipt and gave none*"}
    - {attention: {job: muse}, times: 0}
