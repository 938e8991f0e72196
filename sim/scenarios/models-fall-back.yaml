about: >
  Three models fail in every way that a server can. Each turn retries as long as that is worth it, takes a smaller
  window when it is told of one, and goes down the fallbacks once, though the last names the first.
lasts: 12m

config:
  turn_timeout: 1m
  models:
    default: {base_url: "http://model.invalid/v1", name: first, context_tokens: 16000, fallback: spare}
    spare: {base_url: "http://model.invalid/v1", name: second, context_tokens: 8000, max_output_tokens: 1000, fallback: last}
    last: {base_url: "http://model.invalid/v1", name: third, context_tokens: 32000, fallback: default}

model:
  - for: summaries
    answers: [{text: They talked., takes: 1s}]
  - when: Eighth
    answers: [{fault: model_cut, streams: true}]
  - when: Seventh
    answers: [{fault: model_refusal, of_request: true, times: 3}]
  - when: Sixth
    answers: [{fault: model_error, retry_after: 25s, takes: 1s, times: 3}, {fault: model_error, retry_after: 25s, takes: 1s}]
  - when: Fifth
    answers: [{fault: model_overflow, times: 3}, {text: From the spare.}]
  - when: Fourth
    answers: [{fault: model_overflow}, {fault: model_overflow, window: 6000}, {tool: status, window: 5000}, {text: It fits now.}]
  - when: Third
    answers: [{fault: model_refusal, times: 3}]
  - when: Second
    answers: [{fault: model_error, takes: 1s, times: 3}, {tool: status}, {fault: model_error, retry_after: 5s, takes: 1s}, {text: At last.}]
  - when: First
    answers: [{fault: model_error, takes: 1s, times: 6}, {text: Here I am., tokens: 1500, thinks: true}]

steps:
  - {at: 1m, say: First}
  - {at: 2m, say: Second}
  - {at: 3m, say: Third}
  - {at: 4m, say: Fourth}
  - {at: 5m, say: Fifth}
  - {at: 6m, say: Sixth}
  - {at: 8m, say: Seventh}
  - {at: 9m, say: Eighth}

expect:
  turns: {done: 4, failed: 4}
  events:
    - {model_call: {model: default}, from: 1m, before: 2m, times: 4}
    - {model_call: {model: spare}, from: 1m, before: 2m, times: 3}
    - {model_call: {model: default}, from: 2m, before: 3m, times: 6}
    - {turn: {text: Third, state: failed, error: "*401", model_down: default}}
    - {model_call: {}, from: 3m, before: 4m, times: 3}
    - {model_call: {purpose: answer, request: {max_tokens: 2000}}, from: 4m, before: 5m, times: 1}
    - {model_call: {purpose: answer, request: {model: {context_tokens: 5000}}}, times: 1}
    - {model_call: {model: spare, purpose: answer, request: {max_tokens: 500}}, from: 5m, before: 6m, times: 1}
    # A long wait is taken only when no other model is left, and only within half of the turn's time.
    - {model_call: {model: last, purpose: answer}, from: 6m, before: 8m, times: 2}
    - {turn: {text: Seventh, state: failed, model_down: null}}
    - {turn: {text: Eighth, state: failed, reply: "All was going well*"}}
    - {model_call: {purpose: answer}, from: 9m, times: 1}
