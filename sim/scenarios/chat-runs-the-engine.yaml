about: >
  In chat, the model adds, changes and removes jobs, hands work to Coop, and reads the status. A mistake comes back as
  the tool's result. A job that would reach further than the turn can waits for the owner, who declines.
lasts: 9m

model:
  - when: Reach
    answers:
      - {tool: schedule, arguments: '{"id": "news", "schedule": "every 1d", "prompt": "Read https://news.invalid/a", "tools": ["fetch"]}'}
      - {tool: schedule, arguments: '{"id": "note", "schedule": "every 1d", "prompt": "Mention https://other.invalid/a", "command": null}'}
      - {tool: schedule, arguments: '{"id": "page", "schedule": "every 1d", "prompt": "What changed?", "watch": "https://news.invalid/a"}'}
      - {tool: schedule, arguments: '{"action": "change", "id": "note", "tools": ["fetch"]}'}
      - {tool: schedule, arguments: '{"action": "change", "id": "news", "prompt": "Read https://other.invalid/b"}'}
      - {tool: schedule, arguments: '{"action": "change", "id": "news", "prompt": "Read https://news.invalid/%61"}'}
      - {tool: schedule, arguments: '{"action": "change", "id": "page", "watch": "https://other.invalid/c"}'}
      - {tool: schedule, arguments: '{"action": "change", "id": "page", "watch": "https://"}'}
      - {tool: schedule, arguments: '{"action": "change", "id": "page", "watch": "date"}'}
      - {tool: schedule, arguments: '{"action": "change", "id": "news", "tools": ["fetch", "write"]}'}
      - {tool: schedule, arguments: '{"action": "change", "id": "news", "tools": 7}'}
      - {tool: schedule, arguments: '{"action": "change", "id": "news", "hook_secret_env": null}'}
      - {tool: schedule, arguments: '{"action": "change", "id": "news", "ID": "note", "name": "Both"}'}
      - {tool: schedule, arguments: '{"schedule": "every 1d", " Command ": "ls"}'}
      - {text: Some of it is set up.}
  - when: Coop
    answers:
      - {tool: coop, arguments: '{"title": "Paint the shed", "priority": "high"}'}
      - {tool: coop, arguments: '{"action": "reply", "id": "item-1", "text": "In green."}'}
      - {tool: coop, arguments: '{"action": "reply", "id": "item-9", "text": "Hello?"}'}
      - {tool: coop, arguments: '{"action": "close", "id": "item-1"}'}
      - {tool: coop, arguments: '{"title": 7}'}
      - {tool: status, arguments: '{"id": "item-1"}'}
      - {tool: status, arguments: '{"id": 7}'}
      - {text: It is in hand.}
  - answers:
      - {tool: schedule, arguments: '{"action": "add", "id": "tea", "schedule": "every 1d", "remind": "Tea."}'}
      - {tool: schedule, arguments: '{"action": "change", "id": "tea", "schedule": "every 2d"}'}
      - {tool: schedule, arguments: '{"action": "change", "id": "coffee", "schedule": "every 2d"}'}
      - {tool: schedule, arguments: '{"action": "add", "schedule": "every 1d", "remind": "Cake.", "colour": "red"}'}
      - {tool: schedule, arguments: '{"action": ["add"]}'}
      - {tool: schedule, arguments: '{"action": "pause", "id": "tea"}'}
      - {tool: status}
      - {tool: schedule, arguments: '{"action": "remove", "id": "tea"}'}
      - {text: Done and undone.}

steps:
  - {at: 10s, say: Remind me of tea.}
  - {at: 2m, say: Give Coop some work.}
  - {at: 4m, say: "Reach for https://news.invalid/a daily."}
  - {at: 4m, every: 5s, approve: decline}

expect:
  turns: {done: 3}
  events:
    - {job: {job: {id: tea, notify: chief, schedule: every 2d}}}
    - {row: {kind: tool_result, tool: schedule, text: "*tea*", failed: false}, before: 2m, times: 3}
    - {row: {kind: tool_result, text: "*coffee*", failed: true}}
    - {row: {kind: tool_result, text: "*colour*", failed: true}}
    - {row: {kind: tool_result, text: "*action cannot be a array", failed: true}}
    - {row: {kind: tool_result, text: "*action is add, change or remove", failed: true}}
    - {row: {kind: tool_result, tool: status, text: "*tea*", failed: false}}
    - {row: {kind: tool_result, text: Removed the job tea.}}
    - {row: {kind: tool_result, text: Added item-1 to Coop.}}
    - {row: {kind: tool_result, text: Replied to item-1., failed: false}}
    - {row: {kind: tool_result, text: "*item-9*", failed: true}}
    - {row: {kind: tool_result, text: "*action is add or reply", failed: true}}
    - {row: {kind: tool_result, text: "*title cannot be a number", failed: true}}
    - {row: {kind: tool_result, tool: status, text: "*Paint the shed*In green.*"}}
    - {row: {kind: tool_result, tool: status, text: "*id cannot be a number", failed: true}}
    - {row: {kind: tool_result, tool: schedule, failed: false}, from: 4m, times: 3}
    - {approval: {tool: schedule}, times: 11}
    - {approval: {arguments: '{"action":"change","id":"note","tools":["fetch"]}'}}
