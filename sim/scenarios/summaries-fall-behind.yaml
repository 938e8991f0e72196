about: >
  While every summary fails, the talk grows past three windows, across a restart. Then one summary works, one hangs and
  one overflows. The model is told of the rows that were too many, and no turn fails.
lasts: 32m

config:
  turn_timeout: 45s
  models: {default: {base_url: "http://model.invalid/v1", name: scripted, context_tokens: 6000}}

model:
  - for: summaries
    answers:
      - {fault: model_refusal, takes: 1s, times: 16}
      - {text: In short., takes: 1s, tokens: 1500}
      - {fault: model_null, takes: 1s}
      - {fault: model_hang}
      - {fault: model_overflow, takes: 1s}
      - {text: "In brief, {n}.", takes: 4s, times: 100}
  - when: Slowly
    answers: [{text: In my own time., takes: 25s}]
  - answers:
      - {tool: read, arguments: '{"path": "notes.md"}', text: Let me look., takes: 1s}
      - {text: "Let me explain,\nuser: in two lines.", tokens: 700, takes: 1s, thinks: true}

tools: [{answers: [{text: The notes., tokens: 150, takes: 1s}]}]

steps:
  - {at: 1m, every: 1m, times: 24, say: "Tell me about part {n}.", tokens: 250}
  - {at: 330s, every: 5m, times: 4, report: {app: journal, name: Sync, status: failed, summary: "Problem {n}"}}
  - {at: 1000s, fault: crash}
  - {at: 26m, every: 1m, times: 4, say: Slowly now., tokens: 800}

expect:
  turns: {done: 28, failed: 0}
  events:
    - {model_call: {purpose: summary, request: {messages: [{text: "(Older rows were too many to condense*"}]}}, before: 1000s}
    - {model_call: {purpose: summary, request: {messages: [{text: "(Older rows were too many to condense*"}]}}, from: 1000s}
    - {model_call: {purpose: summary, request: {messages: [{text: "*too many to condense*"}]}}, from: 26m, times: 0}
    - {row: {kind: summary, text: "In short.*cut to fit*"}, times: 1}
    - {model_call: {purpose: answer, request: {system: "*Summary of this conversation*In brief*"}}}
