about: The talk grows to four times the model's window. It is summarised in pieces, and goes on when summarising fails.
lasts: 45m

config:
  models:
    default: {base_url: "http://model.invalid/v1", name: scripted, context_tokens: 8000}

model:
  - for: summaries
    answers: [{text: They talked at length.}, {fault: model_refusal}, {fault: model_cut}]
  - answers: [{text: Let me explain., tokens: 600}]

steps:
  - {every: 1m, times: 40, say: "Tell me about part {n}.", tokens: 200}

expect:
  turns: {done: 40, failed: 0}
  master: {summary_rows: 1..}
  faults: {model_refusal: 1..}
