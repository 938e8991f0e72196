about: Jobs made in chat report where the owner will see them, and the model is told where that is, and what is wrong with each.
lasts: 10m

config:
  channels: {telegram: {token_env: BOT, chat_id: 1}, push: telegram}

model:
  - for: master
    answers:
      - {tool: schedule, arguments: '{"action": "add", "id": "tea", "schedule": "daily", "remind": "Tea.", "prompt": "", "timeout": ""}'}
      - {tool: schedule, arguments: '{"action": "add", "id": "stretch", "schedule": "daily", "remind": "Stretch.", "push": false}'}
      - {tool: schedule, arguments: '{"action": "add", "id": "news", "schedule": "daily", "prompt": "The news."}'}
      - {tool: schedule, arguments: '{"action": "add", "id": "disks", "schedule": "daily", "prompt": "Check the disks.", "notify": "chief"}'}
      - {tool: schedule, arguments: '{"action": "add", "id": "tidy", "schedule": "daily", "prompt": "Tidy.", "notify": "none", "retry_delay": "5m"}'}
      - {tool: schedule, arguments: '{"action": "change", "id": "tidy", "push": true, "name": ""}'}
      - {text: They are set.}

steps:
  - {at: 1m, say: Set up my jobs.}

expect:
  stored_jobs: 5
  events:
    - job: {job: {id: tea, notify: chief, push: true}}
    - job: {job: {id: news, notify: telegram}}
    - row: {text: "Saved the job tea.*The reminder goes to this conversation and telegram."}
    - row: {text: "Saved the job stretch.*The reminder goes to this conversation."}
    - row: {text: "Saved the job news.*It reports to telegram."}
    - row: {text: "Saved the job disks.*Only failures and questions go to this conversation and telegram.*"}
    - row: {text: "Saved the job tidy.*It never reports to the owner.*Warning: retry_delay does nothing without retries*"}
    - row: {text: "Saved the job tidy.*Warning: it can never reach you*push does nothing while notify is off*"}
