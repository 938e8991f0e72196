about: A job asks seven things, two of them in an overflow item, and is answered out of order. Two one-time jobs are run by their answers.
start: 2027-03-01T08:00
lasts: 3h

config:
  jobs:
    - {id: tidy, schedule: "1-7 8 * * *", prompt: Tidy the archive., notify: chief}
    - {id: renew, schedule: "at 2027-03-01T08:30", command: renew-domain, notify: chief}
    - {id: book, schedule: "at 2027-03-01T08:30", prompt: Book a table., notify: chief}

model:
  - for: tidy
    answers: [{receipt: question, summary: "Delete the 201{n} archive?", times: 7}, {receipt: success, takes: 2m, times: 9}]
  - for: book
    answers: [{receipt: question, summary: For how many?}, {receipt: success}]
commands:
  - answers: [{receipt: question, summary: 1 or 5 years?}, {receipt: success}]

steps:
  - {at: 1h, answer: {job: tidy, question: "2017", text: Keep it.}, twice: true}
  - {at: 62m, answer: {job: tidy, question: "2012", text: Delete it., now: true}}
  # The run that the last answer started is still under way, so another follows it.
  - {at: 63m, answer: {job: tidy, question: "2016", text: Keep that too., now: true}}
  - {at: 70m, answer: {job: renew, question: years, text: Five.}}
  - {at: 80m, answer: {job: book, text: Four.}}

expect:
  needs: 4
  jobs:
    tidy: {runs: 9, success: 2}
    renew: {runs: 2, success: 1}
    book: {runs: 2, success: 1}
