about: The model once answers with null content, and once stops early. Those turns fail, and the next is fine.
lasts: 5m

model:
  - answers: [{fault: model_null}, {fault: model_cut}, {text: Here I am.}]

steps:
  - {every: 1m, times: 3, say: Are you there?}

expect:
  turns: {failed: 2, done: 1}
  master: {shows: Here I am.}
