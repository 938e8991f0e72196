about: >
  A model calls tools without end, all under one id, in a small window. The oldest steps are cut down to fit, the
  limits of 25 stop it, and a call that a turn's end cuts short says where it stood.
lasts: 14m

config:
  shell: true
  turn_timeout: 1m
  models: {default: {base_url: "http://model.invalid/v1", name: scripted, context_tokens: 6000}}

model:
  - for: summaries
    answers: [{text: It read a lot., takes: 100ms}]
  - when: What happened
    answers: [{text: I was stopped.}]
  - when: Check the disk
    answers: [{tool: shell, arguments: '{"command": "df"}', calls: 2, takes: 1s}]
  - when: Write slowly
    answers: [{tool: write, arguments: '{"path": "a.md", "text": "A."}', calls: 3, takes: 1s}]
  - when: Think aloud
    answers: [{fault: model_hang, text: "First of all, I would like to say", streams: true}]
  - when: All at once
    answers: [{tool: status, calls: 26, text: Here goes.}]
  - when: Read on
    answers:
      - tool: read
        call_id: same
        takes: 100ms
        arguments: '{"path": "a/long/way/down/in/the/folders/of/the/workspace/there/is/a/file/with/a/name/that/goes/on/and/on/for/longer/than/any/stub/of/a/step/may/be/notes.md"}'

tools:
  - {for: read, answers: [{text: "한글로 된 긴 글의 처음입니다. 계속 이어집니다. 아직도 끝나지 않았습니다.", tokens: 300, takes: 100ms}]}
  - {answers: [{takes: 40s}]}

steps:
  - {at: 1m, say: Read on.}
  - {at: 2m, say: All at once.}
  - {at: 3m, say: Write slowly.}
  - {at: 5m, say: Check the disk.}
  - {at: 7m, say: Check the disk.}
  - {at: 425s, approve: always}
  - {at: 9m, say: Think aloud.}
  - {at: 550s, cancel: master}
  - {at: 10m, say: Write slowly.}
  - {at: 610s, fault: crash}
  - {at: 12m, say: What happened?}

expect:
  events:
    - {tool: {name: read}, times: 25}
    - {turn: {text: Read on., failure: limit, error: "*limit of 25 tool steps"}}
    - {turn: {text: All at once., failure: limit, reply: Here goes.}}
    - {model_call: {request: {messages: [{calls: [{arguments: "*arguments cut to fit*"}]}, {text: "*cut to fit*"}]}}}
    - {row: {tool: write, text: outcome unknown*}, times: 1}
    - {row: {tool: write, text: "*ended first*not run"}, times: 1}
    - {turn: {text: Check the disk., error: "*while a tool call waited for approval*"}, times: 1}
    - {row: {tool: shell, consent: always, failed: false}, times: 1}
    - {row: {tool: shell, consent: earlier, text: outcome unknown*}, times: 1}
    - {turn: {text: Think aloud., state: cancelled, reply: "First of all*"}}
    - {model_call: {request: {messages: [{text: "*Think aloud.*stopped by the owner*Write slowly.*interrupted*"}, {text: outcome unknown*}]}}, from: 12m}
