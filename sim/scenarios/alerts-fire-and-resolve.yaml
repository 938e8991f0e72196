about: A group of Alertmanager's alerts is one line. A change in the group folds into it, and it clears when the group resolves.
lasts: 5m

steps:
  - request:
      alerts:
        app: prometheus
        status: firing
        group_key: disks
        group_labels: {alertname: DiskFull, site: home}
        common_labels: {alertname: DiskFull, site: home}
        alerts:
          - {status: firing, labels: {alertname: DiskFull, site: home, disk: sda}, annotations: {summary: Nearly full}, generator_url: "http://graph.invalid/1"}
    then:
      - {row: {conversation: master, plain: "DiskFull site=home: Nearly full (disk=sda)"}}
      - {row: {conversation: "prometheus:report-log", text: "*firing: alertname=DiskFull, disk=sda, site=home\n  summary: Nearly full\n  http://graph.invalid/1"}}
  - at: 1m
    request:
      alerts:
        app: prometheus
        status: firing
        group_key: disks
        group_labels: {alertname: DiskFull, site: home}
        alerts:
          - {status: resolved, labels: {disk: sda}}
          - {status: firing, labels: {site: home, disk: sdb}}
          - {status: firing, labels: {site: home, disk: sdc}}
    then: [{attention: {id: need-1, count: 2, text: "2 alerts: disk=sdb; disk=sdc"}}]
  - at: 2m
    request: {alerts: {app: prometheus, status: resolved, group_key: disks}}
    then: [{attention: {id: need-1, closure: recovered}}]

expect:
  master: {report_rows: 1}
  needs: 0
