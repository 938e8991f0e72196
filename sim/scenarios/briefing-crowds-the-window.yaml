about: >
  A long persona, sixty skills and a wordy MCP server meet windows of three sizes. Descriptions are shortened before
  any skill is left out, the last tools give way, and the owner's words always fit.
lasts: 8m

config:
  models: {default: {base_url: "http://model.invalid/v1", name: scripted, context_tokens: 64000}}

workspace:
  persona: Dry and kind.
  memory: Sam takes tea at four.
  tokens: 1500
  skills: [{name: "skill-{n}", description: Does one thing well., instructions: Do it., tokens: 100, times: 60}]
  servers: [{name: files, tools: [list, read, find, stat], tokens: 600}]

steps:
  - {at: 1m, say: Hello}
  - {at: 2m, edit_config: {models: {default: {base_url: "http://model.invalid/v1", name: scripted, context_tokens: 8000}}}}
  - {at: 3m, say: Hello again}
  - {at: 4m, edit_config: {models: {default: {base_url: "http://model.invalid/v1", name: scripted, context_tokens: 2000}}}}
  - {at: 5m, say: "가나다라마바사 아자차카타파하 {n}", tokens: 900, every: 1m, times: 2}

expect:
  turns: {done: 4}
  events:
    - {model_call: {request: {system: "*- skill-60: Does one thing well.*…", tools: [{name: files__stat}]}}, before: 2m}
    - {model_call: {request: {system: "*cut to fit*cut to fit*- skill-1: Does*more; read skills to list them all."}}, from: 3m, before: 4m}
    - {model_call: {request: {tools: [{name: files__stat}]}}, from: 3m, times: 0}
    - {model_call: {request: {tools: [{name: files__list}]}}, from: 3m, before: 4m}
    - {model_call: {request: {tools: [{name: fetch}]}}, from: 5m, times: 0}
