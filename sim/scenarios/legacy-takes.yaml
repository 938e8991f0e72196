about: Old scripts take work with no binding. A reply of theirs starts a review, and an adopted take gets the edits that it missed.
lasts: 6m
config: {coop: {tick: 20s}}

steps:
  - coop:
      - add_item: {item: {title: Rotate the logs}}
      - add_item: {item: {title: Trim the backups}}
      - {take_item: {worker: script, item: item-9}, refused: "not_found: there is no item"}
      - {take_item: {worker: script, item: item-1, session: nightly}, tokens: 80, refused: "invalid: session holds at most 200 bytes"}
      - take_item: {worker: script, item: item-1, session: " nightly "}
      - {take_item: {worker: other, item: item-1}, refused: "conflict: item-1 is held, not open"}
      - take_item: {worker: script, item: item-2}
      - {decide: {decisions: [{item: item-2, action: adopt}]}, refused: "invalid: the take of item-2 recorded no session"}
      - decide: {decisions: [{item: item-2, action: park}]}
    then: [{coop_item: {id: item-1, generation: 1, take: {worker: script, session: nightly, revision: 1}}}]
  - at: 1m
    coop: [reply_to_item: {item: item-2, by: other, text: I could help.}]
    then: [{coop_obligation: {}, times: 0}]
  - at: 2m
    coop: [reply_to_item: {item: item-2, by: script, text: They are trimmed.}]
    then: [{coop_obligation: {item: item-2, cause: legacy_take, due_at: now, parked: null}}]
  - at: 3m
    coop:
      - edit_item: {id: item-1, patch: {body: Keep a week of them.}}
      - decide: {decisions: [{item: item-1, action: adopt}]}
    then:
      - {coop_enrollment: {worker: script, session: nightly, holds: 1}}
      - {coop_envelope: {item: item-1, revision: 2, state: queued}}
      - {coop_obligation: {item: item-1, cause: revised, due_at: now}}
  - at: 4m
    coop: [decide: {decisions: [{item: item-2, action: release}]}]
    then: [{coop_item: {id: item-2, state: open, take: null}}]
