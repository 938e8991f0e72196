about: >
  The model searches what was said earlier. Words match in any form, in scripts with no spaces too; common words count
  only when there are no others; and a long row is quoted where the words meet.
lasts: 10m

model:
  - when: Look it up
    answers:
      - {tool: search, arguments: '{"query": "what was the plumber''s quote?"}'}
      - {tool: search, arguments: '{"query": "the who"}'}
      - {tool: search, arguments: '{"query": "cafe wifi"}'}
      - {tool: search, arguments: '{"query": "сантехник"}'}
      - {tool: search, arguments: '{"query": "견적"}'}
      - {tool: search, arguments: '{"query": "猫在哪"}'}
      - {tool: search, arguments: '{"query": "東京 ガス cat"}'}
      - {tool: search, arguments: '{"query": "boiler code"}'}
      - {tool: search, arguments: '{"query": " ?! "}'}
      - {text: Found.}
  - answers: [{text: Noted.}]

steps:
  - {at: 10s, say: Two PLUMBERS quoted 420}
  - {at: 20s, say: The Who played}
  - {at: 30s, say: Café Zürich}
  - {at: 40s, say: Позвони сантехнику}
  - {at: 50s, say: 배관공은 견적을 냈다}
  - {at: 60s, say: 적은 의견}
  - {at: 70s, say: 我的猫很好}
  - {at: 80s, say: 京都の東 カス category 在}
  - {at: 90s, say: 新しいＷｉＦｉを買う}
  - at: 100s
    say: >-
      A boiler came on Monday, carried up by four people, who then stayed on for lunch, admired every room in turn, and spoke at
      length about their holidays, their gardens, their children and all manner of other matters that have no bearing here
      at all, until at last one remembered: code 4711 resets this boiler. After that they went on talking about weather, trains,
      prices, neighbours, football, music, films, books, dogs, bicycles, rivers, mountains and many more things until well after dark.
  - {at: 5m, say: Look it up.}

expect:
  events:
    - {row: {kind: tool_result, text: "master #1: Two PLUMBERS quoted 420"}, times: 1}
    - {row: {kind: tool_result, text: "master #3: The Who played*"}, times: 1}
    - {row: {kind: tool_result, text: "*Café Zürich*"}, times: 1}
    - {row: {kind: tool_result, text: "*ＷｉＦｉ*"}, times: 1}
    - {row: {kind: tool_result, text: "master #7: Позвони сантехнику"}, times: 1}
    - {row: {kind: tool_result, text: "master #9: 배관공은 견적을 냈다"}, times: 1}
    - {row: {kind: tool_result, text: "master #13: 我的猫很好"}, times: 1}
    - {row: {kind: tool_result, text: Nothing holds any of those words.}, times: 1}
    - {row: {kind: tool_result, text: "master #19: …*code 4711 resets this boiler*…"}, times: 1}
    - {row: {kind: tool_result, text: "*from 1 to 64 words*", failed: true}, times: 1}
