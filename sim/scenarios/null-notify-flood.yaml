about: >
  Two hourly jobs have notify: null, and skip nearly every hour.
  The gate's default once covered only a missing notify, so each skipped wake landed in Master Chief.
incident: null-notify-flood
lasts: 7d

config:
  coop: {tick: 1h} # Coop is idle here, and its ticks would be most of the run.
  timezone: Asia/Seoul
  jobs:
    - {id: soul-stream-wake, name: Soul Stream Wake, schedule: "5 * * * *", prompt: Wake if the stream has moved., notify: null}
    - {id: soul-stream-echo, name: Soul Stream Wake (echo), schedule: "35 * * * *", prompt: Wake if an echo is due., notify: null}

model:
  - answers:
      - {text: The stream is still., receipt: skipped, summary: "Nothing has moved, so this wake was skipped.", times: 40}
      # The opt-out holds for an actionable status too.
      - {text: The stream is out of reach., receipt: failed, summary: The stream is out of reach.}

expect:
  master: {user_rows: 0, assistant_rows: 0, report_rows: 0}
  model_calls: 336
  needs: 0
