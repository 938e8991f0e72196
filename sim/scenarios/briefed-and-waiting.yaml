about: >
  The workspace has a persona, a memory, skills and MCP servers that take their time to start. Each kind of turn is told
  what it should know, waits only for the servers that it may need, and has only its own tools.
lasts: 6m

config:
  owner: Sam
  timezone: Asia/Seoul
  mcp: {files: {command: [files-mcp]}, mail: {command: [mail-mcp]}}
  max_concurrent_runs: 8
  jobs:
    - {id: tidy, schedule: every 1h, prompt: Tidy the files., tools: [files], skills: [brief]}
    - {id: purge, schedule: every 1h, prompt: Purge the files., tools: [files__delete]}
    - {id: inbox, schedule: every 1h, prompt: Read the mail., tools: [mail], timeout: 2m}
    - {id: plain, schedule: every 1h, prompt: Look around.}
    - {id: lost, schedule: every 1h, prompt: Follow the skill., skills: [missing]}

workspace:
  persona: Dry and kind.
  memory: Sam takes tea at four.
  skills:
    - {name: brief, description: Write a news brief., instructions: Five bullets at most.}
    - {name: travel, description: Plan a trip., instructions: Trains before planes.}
  servers:
    - {name: files, starts: 20s, tools: [list], destructive: [delete]}
    - {name: mail, starts: 3m, tools: [unread]}

model:
  - for: tidy
    answers: [{tool: files__list}, {tool: files__delete}, {receipt: success, text: Tidied.}]
  - for: purge
    answers: [{tool: files__delete}, {tool: files__list}, {receipt: success, text: Purged.}]
  - when: Delete it
    answers: [{tool: files__delete, arguments: '{"path": "old.md", "force": true}'}, {tool: mail__unread, arguments: " "}, {text: Deleted.}]

steps:
  - {at: 1s, say: Good morning}
  - {at: 1s, run_job: tidy}
  - {at: 1s, run_job: purge}
  - {at: 1s, run_job: inbox}
  - {at: 1s, run_job: plain}
  - {at: 1s, run_job: lost}
  - {at: 1s, ask: {app: tidings, text: The brief, automated: true, conversation: "tidings:brief"}}
  - {at: 1m, say: Never mind}
  - {at: 65s, cancel: master}
  - {at: 4m, say: Delete it}
  - {at: 270s, approve: once}

expect:
  events:
    - {model_call: {conversation: master}, from: 11s, before: 12s, times: 1}
    - {model_call: {conversation: master}, from: 12s, before: 4m, times: 0}
    - {model_call: {conversation: master, request: {system: "*Sam*Asia/Seoul*Dry and kind.*tea at four*- brief: Write a news brief.*- travel: Plan a trip."}}}
    - {model_call: {conversation: master}, from: 4m, before: 241s}
    - {model_call: {conversation: "cron:job:plain"}, before: 2s}
    - {model_call: {conversation: "tidings:brief", request: {tools: null}}, before: 2s}
    - {model_call: {conversation: "cron:job:tidy"}, before: 20s, times: 0}
    - {model_call: {conversation: "cron:job:tidy", request: {tools: [{name: files__list}], system: "*skills/brief/SKILL.md*Five bullets*"}}, before: 21s}
    - {model_call: {conversation: "cron:job:inbox"}, from: 31s, before: 32s, times: 1}
    - {turn: {conversation: "cron:job:lost", failure: skill, error: "*missing*"}}
    - {row: {conversation: "cron:job:tidy", kind: tool_result, tool: files__delete, text: "refused: this turn may not use*"}}
    - {row: {conversation: "cron:job:purge", kind: tool_result, tool: files__delete, failed: false}}
    - {approval: {tool: files__delete, arguments: '{"force":true,"path":"old.md"}'}, times: 1}
    - {tool: {name: mail__unread, arguments: "{}"}}
