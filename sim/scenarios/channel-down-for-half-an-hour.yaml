about: >
  Telegram is down. Attempts slow down, one line goes by the other channel after ten minutes, and whatever may have mended it
  brings an attempt at once.
lasts: 35m

config:
  coop: {tick: 1h}
  channels:
    telegram: {token_env: TELEGRAM_TOKEN, chat_id: 1234}
    webhook: {url: "http://hook.invalid"}
    push: webhook
  jobs:
    - {id: digest, hook: true, command: digest, notify: telegram}

commands:
  - answers: [{text: Rain all week., takes: 1s}]
channels:
  - answers: [{takes: 100ms}]

steps:
  - {fault: channel_down, for: 25m}
  - at: 0s
    run_job: digest
    then:
      # After 2, 4, 8 and 16 seconds.
      - {send: {id: msg-1}, before: 1m, times: 5}
      - {attention: {}, before: 10m, times: 0}
      - {attention: {name: Channel telegram, text: "Messages are not getting through*connection refused"}, times: 1}
      - {send: {channel: webhook, notice: {name: Channel telegram}}}
  - at: 14m
    request: {metrics: pippa_}
    then:
      - {reply: {value: pippa_channel_broken telegram 1}}
      - {reply: {value: pippa_outbox_depth telegram 1}}
      - {reply: {value: "pippa_outbox_oldest_age_seconds telegram 8*"}}
      - {reply: {value: pippa_sends_total telegram unreachable 10}}
  - {at: 15m, fault: crash, then: [{channel_health: {channel: telegram, failures: 11, broken: true}}]}
  - {at: 17m, say: Hello, via: telegram, then: [{send: {notice: {kind: answer}}, before: 3s}]}
  - {at: 20m, outbox: retry, then: [{send: {id: msg-3}, before: 1s}]}
  - {at: 21m, edit_config: {owner: Sam}, then: [{send: {id: msg-3}, before: 1s}, {send: {id: msg-3}, times: 1}]}
  - at: 22m
    request: {channel_works: {channel: telegram}}
    then: [{attention: {name: Channel telegram, closure: mended}}, {send: {id: msg-3}, before: 1s}]
  - {at: 23m, request: {drop_deliveries: {id: msg-3}}, then: [{reply: {value: 1}}, {send: {id: msg-1}, before: 1s}]}
  - {at: 34m, request: {metrics: pippa_}, then: [{reply: {value: pippa_channel_broken telegram 0}}, {reply: {value: pippa_outbox_depth telegram 0}}]}

expect:
  events:
    - {send: {id: msg-1, outcome: sent, notice: {body: Rain all week.}}, times: 1}
    - {attention: {name: Channel telegram, state: open}, times: 1}
