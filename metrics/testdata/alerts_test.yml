# Each case has a node that is ill, and nodes that only look it.
rule_files: [../alerts.yml]
evaluation_interval: 1m

tests:
  - name: a node that is down, and one that restarts
    interval: 1m
    input_series:
      - {series: 'up{job="pippa", instance="ill"}', values: 1 0x10}
      - {series: 'up{job="pippa", instance="restarts"}', values: 1x4 0 0 1x5}
      - {series: 'up{job="other", instance="other"}', values: 0x10}
    alert_rule_test:
      - alertname: PippaDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: pippa, instance: ill, severity: critical}
            exp_annotations: {summary: The node does not answer. Run pippa doctor.}

  - name: a scheduler that stops ticking
    interval: 1m
    input_series:
      - {series: 'pippa_scheduler_last_tick_timestamp_seconds{instance="ill"}', values: 0 60x10}
      - {series: 'pippa_scheduler_last_tick_timestamp_seconds{instance="well"}', values: 0+60x10}
    alert_rule_test:
      - {alertname: PippaSchedulerStalled, eval_time: 5m}
      - alertname: PippaSchedulerStalled
        eval_time: 6m
        exp_alerts:
          - exp_labels: {instance: ill, severity: critical}
            exp_annotations: {summary: "No job can start. Read the node's log, then restart it."}

  - name: lines count as a flood, and talk or job output does not
    interval: 1m
    input_series:
      - {series: 'pippa_rows_total{instance="ill", conversation_kind="master", kind="report"}', values: 0x60 21x70}
      - {series: 'pippa_rows_total{instance="well", conversation_kind="master", kind="report"}', values: 0x60 19x70}
      - {series: 'pippa_rows_total{instance="well", conversation_kind="master", kind="user"}', values: 0+5x130}
      - {series: 'pippa_rows_total{instance="well", conversation_kind="job", kind="report"}', values: 0+60x130}
    alert_rule_test:
      - alertname: PippaMasterChiefFlood
        eval_time: 65m
        exp_alerts:
          - exp_labels: {instance: ill, severity: warning}
            exp_annotations: {summary: More than 20 lines reached Master Chief in an hour. pippa needs shows their sources.}
      - {alertname: PippaMasterChiefFlood, eval_time: 125m}

  - name: wakes that defer or fail, against a few and against one that settles
    interval: 5m
    input_series:
      - {series: 'pippa_coop_wakes_total{instance="ill", result="unchanged"}', values: 0x70 6x5}
      - {series: 'pippa_coop_wakes_total{instance="ill", result="failed"}', values: 0x70 5x5}
      - {series: 'pippa_coop_wakes_total{instance="ill", result="changed"}', values: 3x76}
      - {series: 'pippa_coop_wakes_total{instance="few", result="unchanged"}', values: 0x70 9x5}
      - {series: 'pippa_coop_wakes_total{instance="few", result="changed"}', values: 0x76}
      - {series: 'pippa_coop_wakes_total{instance="settles", result="unchanged"}', values: 0+1x76}
      - {series: 'pippa_coop_wakes_total{instance="settles", result="changed"}', values: 0x70 1x5}
    alert_rule_test:
      - alertname: PippaWakesChangeNothing
        eval_time: 370m
        exp_alerts:
          - exp_labels: {instance: ill, severity: warning}
            exp_annotations: {summary: "Ten or more wakes in six hours settled nothing. Check the Coop chief's authority and model."}

  - name: a dead channel, and one that drains after quiet hours
    interval: 1m
    input_series:
      - {series: 'pippa_outbox_oldest_age_seconds{channel="email"}', values: 0+60x45}
      - {series: 'pippa_outbox_oldest_age_seconds{channel="telegram"}', values: 0x38 28000x4 0}
      - {series: 'pippa_outbox_given_up{channel="email"}', values: 0x40 1x5}
      - {series: 'pippa_outbox_given_up{channel="telegram"}', values: 0x45}
    alert_rule_test:
      - alertname: PippaOutboxAgeing
        eval_time: 42m
        exp_alerts:
          - exp_labels: {channel: email, severity: warning}
            exp_annotations: {summary: A message has waited over 30 minutes for email. pippa outbox says why.}
      - alertname: PippaMessagesGivenUp
        eval_time: 42m
        exp_alerts:
          - exp_labels: {channel: email, severity: warning}
            exp_annotations: {summary: Messages for email were given up on. Retry or drop them with pippa outbox.}

  - name: one panic
    interval: 1m
    input_series:
      - {series: 'pippa_actor_restarts_total{actor="scheduler"}', values: 0x5 1x70}
      - {series: 'pippa_actor_restarts_total{actor="courier"}', values: 0x76}
    alert_rule_test:
      - alertname: PippaActorRestarted
        eval_time: 10m
        exp_alerts:
          - exp_labels: {actor: scheduler, severity: warning}
            exp_annotations: {summary: "The scheduler actor panicked and was restarted. The node's log has the cause."}
      - {alertname: PippaActorRestarted, eval_time: 70m}

  - name: a backup that stays failed, and one lost heartbeat
    interval: 1m
    input_series:
      - {series: 'pippa_upkeep_failing{instance="ill", task="backup"}', values: 0 1x15}
      - {series: 'pippa_upkeep_failing{instance="well", task="heartbeat"}', values: 0x9 1x3 0x3}
    alert_rule_test:
      - alertname: PippaUpkeepFailing
        eval_time: 12m
        exp_alerts:
          - exp_labels: {instance: ill, task: backup, severity: warning}
            exp_annotations: {summary: "The node's backup is failing. pippa doctor says why."}
