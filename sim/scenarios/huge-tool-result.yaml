about: A tool returns a megabyte into a small window. It is cut to fit.
lasts: 5m

config:
  models:
    default: {base_url: "http://model.invalid/v1", name: scripted, context_tokens: 8000}

model:
  - answers:
      - {tool: read, arguments: '{"path": "server.log"}'}
      - {text: The log is mostly noise.}

tools:
  - {for: read, answers: [{text: The log begins., tokens: 250000}]}

steps:
  - {every: 1m, times: 2, say: What is in the log?}

expect:
  turns: {done: 2}
  tools: {ran: 2, failed: 0}
