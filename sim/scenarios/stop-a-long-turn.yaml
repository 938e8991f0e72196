about: The owner cancels a turn whose model hangs. It ends at once, and the turn behind it runs.
lasts: 2m

model:
  - answers: [{fault: model_hang}, {text: Four.}]

steps:
  - {say: Think very hard.}
  - {at: 30s, say: What is two and two?}
  - {at: 1m, cancel: master}

expect:
  turns: {cancelled: 1, done: 1}
  master: {shows: Four.}
