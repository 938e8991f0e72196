about: The model takes the request and never answers. The run times out, and the next slot fires.
lasts: 2h30m

config:
  jobs:
    - {id: inbox, schedule: "0 * * * *", prompt: Look through the mail., notify: chief}

model:
  - answers: [{fault: model_hang}, {receipt: success}]

expect:
  needs: 0
  jobs: {inbox: {runs: 2, failed: 1, success: 1, lines: 1}}
