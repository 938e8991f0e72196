about: The budget has tokens left, but too few for a wake. One wake is refused, and no other is tried that day.
lasts: 12m

config:
  budget: {background_tokens_per_day: 600}

workers: [{name: w1, takes: 1m}]

steps:
  - bind_chief: {}
  - add_item: {title: Write the guide}

expect:
  model_calls: 0
  events:
    - {turn: {origin: wake, failure: budget}, times: 1}
