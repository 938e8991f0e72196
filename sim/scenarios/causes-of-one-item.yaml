about: >
  Failures under one key fold into one item, which lists each cause with its count. Long words are cut in the line and kept
  in the item, and two that differ only past the cut stay apart.
lasts: 10m

steps:
  - report: {app: vault, name: Backup, status: failed, summary: Repo locked, key: repo}
    then: [{attention: {causes: null, key: repo}}]
  - at: 1m
    report: {app: vault, name: Backup, status: failed, summary: Repo _corrupt_, key: repo}
    then: [{attention: {summary: Repo corrupt, text: Repo _corrupt_, link: "*seq=2"}}, {reply: {value: {telling: folded, attention_id: need-1}}}]
  - {at: 2m, report: {app: vault, name: Backup, status: failed, summary: Repo locked, key: repo}}
  - at: 3m
    report: {app: vault, name: Backup, status: failed, summary: "Lost {n} files", key: repo}
    every: 1s
    times: 7
    then:
      - attention:
          count: 10
          causes:
            - {summary: Repo locked, text: null, count: 2}
            - {summary: Repo corrupt, text: Repo _corrupt_, count: 1}
            - {summary: Lost 4 files, count: 1}
            - {summary: Lost 7 files, count: 3}
  - at: 4m
    every: 1s
    times: 2
    report:
      app: vault
      name: Restore
      status: question
      summary: >-
        The archive holds the photographs of the last eleven years, the letters that were scanned in the spring, the tax papers, and
        a folder that nobody has opened since the move. There is room on the disk for only one of its copies. Restore copy {n}?
    then:
      - {row: {conversation: master, text: "*Restore copy*"}, times: 0}
      - {row: {conversation: master, plain: "Restore: The archive*…"}, times: 2}
      - {attention: {count: 1, key: "The archive*…*", text: "*Restore copy 2?"}}

expect:
  master: {report_rows: 3}
