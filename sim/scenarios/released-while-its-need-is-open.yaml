about: What a held item needs is reopened, and the work goes on. It is released a third time meanwhile, and the owner hears of that once the need is done again.
lasts: 8m
config: {coop: {tick: 10s}}
model: [answers: [{takes: 10s, decides: defers}]]

steps:
  - at: 5s
    coop:
      - bind_role: {}
      - add_item: {item: {title: Write the parser}}
      - add_item: {item: {title: Use the parser, needs: [item-1]}}
      - reply_to_item: {item: item-1, text: I wrote it myself.}
      - decide: {decisions: [{item: item-1, action: close, evidence: {source: reply-1, quote: wrote it}}]}
      - enroll: {worker: builder, claims: true}
      - claim_item: {worker: builder}
      - reopen_item: {item: item-1}
      - reply_to_item: {item: item-2, text: The parser may change.}
      - decide: {decisions: [{item: item-1, action: close, evidence: {source: reply-1, quote: wrote it}}]}
    then: [{coop_item: {state: held, hindrance: needs}, times: 0}]
  - at: 65s
    every: 1m
    times: 2
    coop:
      - claim_item: {worker: builder, item: item-2}
      - report_work: {item: item-2, report: {kind: blocked, text: I give up.}}
      - next_wake: {decisions: [{item: item-2, action: release}]}
  - at: 185s
    coop:
      - claim_item: {worker: builder, item: item-2}
      - reopen_item: {item: item-1}
      - report_work: {item: item-2, report: {kind: blocked, text: I give up.}}
      - next_wake: {decisions: [{item: item-2, action: release}]}
    then: [{coop_item: {id: item-2, state: open, releases: 3, hindrance: needs}}, {handover: {report: {}}, times: 0}]
  - at: 245s
    coop: [decide: {decisions: [{item: item-1, action: close, evidence: {source: reply-1, quote: wrote it}}]}]
    then:
      - {coop_obligation: {item: item-2, parked: true}}
      - {handover: {report: {source: "coop:item-2", summary: "Released 3 times without being finished.*"}}, times: 1}
