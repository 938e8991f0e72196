about: The owner adds work that depends on other work, changes the plan, and gives a part up. What is ready follows each change.
lasts: 10m
config: {coop: {tick: 20s}}

steps:
  - coop:
      - add_item: {item: {title: "  Write   the parser ", id: parser}}
      - add_item: {item: {title: Write the parser, id: parser}}
      - add_item: {item: {title: Use the parser, needs: [item-1]}}
      - add_item: {item: {title: Release it, needs: [item-2]}}
      - {add_item: {item: {title: Work, priority: soon}}, refused: "invalid: priority is urgent, high, normal or low"}
      - {add_item: {item: {title: Work, project: site}}, refused: add it under coop.projects}
      - {add_item: {item: {title: Work, needs: [item-9]}}, refused: 'invalid: needs: there is no item "item-9"'}
      - {edit_item: {id: item-1, patch: {needs: [item-3]}}, refused: "item-1 cannot need item-3, because that makes a cycle"}
      - {edit_item: {id: item-9, patch: {title: Work}}, refused: "not_found: there is no item"}
      - {reply_to_item: {item: item-9, text: Hello.}, refused: "not_found: there is no item"}
      - {reply_to_item: {item: item-1, text: " "}, refused: "invalid: a reply needs text"}
      - enroll: {worker: builder}
      - {claim_item: {worker: builder, item: item-2}, refused: "conflict: item-2 is not ready: it needs item-1 done first"}
    then:
      - {reply: {to: AddItem, value: {id: item-1, title: Write the parser, kind: task, priority: normal, created_at: now}}, times: 2}
      - {coop_item: {id: item-2, hindrance: needs}}
  - at: 1m
    coop: [edit_item: {id: item-1, patch: {title: Write the parser, priority: normal, needs: []}}]
    then: [{coop_item: {}, times: 0}, {coop_event: {}, times: 0}]
  - at: 2m
    coop:
      - edit_item: {id: item-1, patch: {priority: high}}
      - edit_item: {id: item-1, patch: {kind: todo}}
      - edit_item: {id: item-1, patch: {title: Write the lexer, revision: 1}}
      - {edit_item: {id: item-1, patch: {body: More., revision: 1}}, refused: "conflict: item-1 is at revision 2, not 1"}
      - {edit_item: {id: item-1, patch: {title: " "}}, refused: "invalid: an item needs a title"}
    then:
      - {coop_event: {action: edit, reason: priority high}, times: 1}
      - {coop_event: {action: edit, reason: revision 1}, times: 1}
      - {coop_event: {action: edit, reason: revision 2}, times: 1}
  # What item-3 needed before no longer counts towards a cycle.
  - at: 3m
    coop:
      - edit_item: {id: item-3, patch: {needs: []}}
      - edit_item: {id: item-2, patch: {needs: [item-1, item-3, item-3]}}
      - claim_item: {worker: builder, item: item-1}
      - {edit_item: {id: item-1, patch: {needs: [item-3]}}, refused: "conflict: item-1 is being worked on"}
      - edit_item: {id: item-1, patch: {needs: [], priority: low}}
    then: [{coop_item: {id: item-3, needs: null, hindrance: null}}]
  - at: 4m
    coop:
      - decide: {decisions: [{item: item-1, action: abandon}]}
      - {edit_item: {id: item-1, patch: {body: More.}}, refused: "conflict: item-1 is abandoned and cannot be edited"}
      - decide: {decisions: [{item: item-2, action: escalate, message: Is it still wanted?}]}
    then:
      - {coop_obligation: {item: item-2, cause: stranded, due_at: now}}
      - {row: {conversation: master, text: "*Waits for item-1 *abandoned*. Is it still wanted?*"}, times: 1}
  - at: 5m
    coop:
      - reopen_item: {item: item-1, reason: " It is wanted after all. "}
      - {reopen_item: {item: item-1}, refused: "conflict: item-1 is open, so there is no ending to undo"}
      - {reopen_item: {item: item-9}, refused: "not_found: there is no item"}
    then:
      - {coop_event: {action: reopen, reason: It is wanted after all.}}
      - {coop_item: {id: item-2, hindrance: needs, told: null}}
      - {attention: {source: "coop:item-2", state: cleared, closure: mended}}
  # An offer does not turn into another obligation, or outlive its item's readiness, even if it is parked.
  - at: 6m
    coop:
      - decide: {decisions: [{item: item-2, action: abandon}]}
      - add_item: {item: {title: Write the notes}}
      - decide: {decisions: [{item: item-4, action: park}]}
      - edit_item: {id: item-4, patch: {needs: [item-2]}}
    then:
      - {coop_item: {id: item-2, state: abandoned, hindrance: null}}
      - {coop_obligation: {item: item-4, cause: unassigned}, removed: true}
  - at: 7m
    coop:
      - decide: {decisions: [{item: item-3, action: park}]}
      - edit_item: {id: item-3, patch: {needs: [item-1]}}
    then: [{coop_obligation: {item: item-3, parked: true}, removed: true}]
