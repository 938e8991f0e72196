about: The node dies between a tool call and its result. The next "hi" gets a valid request and a normal answer.
lasts: 10m

model:
  - answers:
      - {tool: write, arguments: '{"path": "notes.md", "text": "Milk."}'}
      - {text: Hello again.}

tools:
  - {for: write, answers: [{fault: crash}]}

steps:
  - {at: 1m, say: Note that we need milk.}
  - {at: 5m, say: hi}

expect:
  tools: {ran: 1}
  turns: {interrupted: 1, done: 1}
  master: {shows: Hello again.}
