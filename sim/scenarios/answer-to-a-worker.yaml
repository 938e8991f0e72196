about: A worker is blocked, and the owner answers the line about it. That answer is the owner's reply on the Coop item.
lasts: 6m

workers:
  - {name: builder, style: blocks, polls: 30s, takes: 1m}

steps:
  - bind_chief: {}
  - add_item: {title: Fix the login redirect}
  - at: 5m
    request: {answer_need: {need: need-1, text: Use the staging key.}}
    then:
      - {attention: {id: need-1, closure: answered}}
      - {coop_reply: {item_id: item-1, text: Use the staging key.}, times: 1}
      - {reply: {to: AnswerNeed, value: {answer: reply}}}

expect:
  coop: {lines: 1..}
