about: >
  Workers finish three items, and the Coop chief reviews them.
  It could once only defer and escalate, so 74 wakes in a row settled nothing.
incident: review-only-chief
# Reviews five minutes apart come to 74 in this time.
lasts: 6h10m

workers:
  - {name: builder, takes: 5m}
  - {name: tester, takes: 5m}
  - {name: writer, takes: 5m}

steps:
  - bind_chief: {}
  - add_item: {title: Fix the login redirect}
  - add_item: {title: Add a test for the export}
  - add_item: {title: Update the install guide}

expect:
  coop: {done: 3, held: 0, wakes: 1..3}
  master: {report_rows: 0}
