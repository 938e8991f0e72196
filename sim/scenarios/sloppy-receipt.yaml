about: A failure's receipt comes in a code fence, so the model is asked once more and the owner hears. The next run's second ask fails too, and it is unknown.
lasts: 25m

config:
  jobs:
    - {id: backup, name: Backup, schedule: every 10m, prompt: Check the backup., notify: chief}

model:
  - for: receipts
    answers: [{receipt: failed, summary: The disk is full.}, {text: "Sure! It failed."}]
  - answers:
      - text: |
          ```
          CRON_OUTCOME: {"status": "failed", "summary": "The disk is full."}
          ```

expect:
  model_calls: 4
  master: {report_rows: 1, shows: "Backup: The disk is full."}
  jobs: {backup: {failed: 1, unknown: 1}}
