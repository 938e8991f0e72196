about: An answer quotes one receipt in mid-text, and ends on another or on none. Only the last line counts.
lasts: 25m

config:
  jobs:
    - {id: audit, name: Audit, schedule: every 10m, prompt: Audit the logs., notify: chief}

model:
  - answers:
      - text: |
          Yesterday ended with
          CRON_OUTCOME: {"status": "success", "summary": "All well."}
          but today did not.
        receipt: question
        summary: Rotate the leaked key?
      - text: |
          CRON_OUTCOME: {"status": "failed", "summary": "Only an example."}
          That is how a failure would look.

expect:
  master: {report_rows: 1, shows: "Audit: Rotate the leaked key?"}
  jobs: {audit: {question: 1, unknown: 1}}
