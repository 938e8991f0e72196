about: >
  The model's server says that it takes no tools. The owner is told once, and not by an app's ask, which has none.
  Later the model leaves the config, and each turn says what is missing.
lasts: 8m

config:
  models: {default: {base_url: "http://model.invalid/v1", name: talker}}

model:
  - answers: [{text: I can only talk., no_tools: true, uncounted: true}]

steps:
  - {at: 10s, ask: {app: tidings, text: The brief, automated: true, conversation: "tidings:brief"}}
  - {at: 1m, every: 1m, times: 2, say: What is in my notes?}
  - {at: 3m, add_job: {id: odd, schedule: every 1h, prompt: Look around., model: default}}
  - {at: 4m, edit_config: {models: {other: {base_url: "http://model.invalid/v1", name: other}}}}
  - {at: 5m, say: Are you there?}

expect:
  events:
    - {row: {kind: report, text: "*talker takes no tools*"}, from: 1m, times: 1}
    - {handover: {report: {source: "engine:model"}}, times: 1}
    - {turn: {text: Are you there?, failure: no_model, error: no model is set up*, model_down: default}}
