about: A command ends with each kind of sound and unsound receipt. Three unknown outcomes in a row list the job in "Needs you" until one is known, and every run says why.
lasts: 16m

config:
  jobs:
    - {id: sync, schedule: every 1m, command: sync, notify: chief}

commands:
  - answers:
      - text: '**CRON_OUTCOME:** `{"status": "Blocked", "summary": " No key. ", "key": 7}`'
      - text: 'CRON_OUTCOME: {"status": "blocked", "summary": "Still no key.", "key": 7}'
      - text: 'CRON_OUTCOME {"status": "success"}'
      - text: 'CRON_OUTCOME: null'
      - text: 'CRON_OUTCOME: {"status": "fine"}'
      - text: 'CRON_OUTCOME: {"status": "failed"}'
      - text: 'CRON_OUTCOME: {"status": "noop", "summary": 3}'
      - {text: All good., times: 99}

steps:
  - {at: 450s, read_jobs: true}
  - {at: 9m30s, read_jobs: true}
  - {at: 10m30s, pause_job: sync}

expect:
  needs: 0
  master: {report_rows: 1, shows: "sync: No key."}
  jobs: {sync: {blocked: 2, unknown: 5, success: 3}}
  events:
    - run_shown: {id: run-1, receipt: {key: "7"}, why: "Its receipt said blocked. (A receipt is a last line*\nThe outcome is blocked, which needs you, and the job may report.\nIt made one line in Master Chief and opened the item need-1."}
    - run_shown: {id: run-2, why: "*The item need-1 was still open for the same thing*no new line."}
    - run_shown: {id: run-3, why: "*malformed (no colon follows CRON_OUTCOME), which counts as unknown.*no line goes to Master Chief."}
    - run_shown: {id: run-4, why: "*(the rest of its line is not one JSON object)*"}
    - run_shown: {id: run-5, why: "*(\"fine\" is not a status that a worker may give)*With 3 unknown outcomes in a row, the job is listed in Needs you*"}
    - run_shown: {id: run-6, why: "*(failed needs a summary)*no line goes to Master Chief."}
    - run_shown: {id: run-7, why: "*(its summary is not text)*"}
    - run_shown: {id: run-8, why: "The command exited 0 and printed no receipt, which counts as success.*It cleared 1 item that earlier*"}
    - job_shown: {warnings: [{kind: unknown_outcomes, message: "its last 5 outcomes were unknown*pippa why run-7*"}]}
    - {attention: {status: unknown, state: open, summary: "Its last 3 outcomes were unknown*run-5."}, from: 5m, before: 6m}
    - {attention: {status: unknown, count: 2}, times: 0}
    - {handover: {recovery: {source: "job:sync"}}, times: 1}
    - {job: {failing: true}, from: 9m, times: 0}
