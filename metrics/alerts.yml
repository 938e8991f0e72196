groups:
  - name: pippa
    rules:
      - alert: PippaDown
        expr: up{job="pippa"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The node does not answer. Run pippa doctor.

      - alert: PippaSchedulerStalled
        # The scheduler looks at the clock at least every 30 seconds.
        expr: time() - pippa_scheduler_last_tick_timestamp_seconds > 120
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No job can start. Read the node's log, then restart it.

      - alert: PippaMasterChiefFlood
        expr: sum without (conversation_kind, kind) (increase(pippa_rows_total{conversation_kind="master", kind="report"}[1h])) > 20
        labels: {severity: warning}
        annotations:
          summary: More than 20 lines reached Master Chief in an hour. pippa needs shows their sources.

      - alert: PippaWakesChangeNothing
        expr: |
          sum without (result) (increase(pippa_coop_wakes_total[6h])) >= 10
          and sum without (result) (increase(pippa_coop_wakes_total{result="changed"}[6h])) == 0
        labels: {severity: warning}
        annotations:
          summary: Ten or more wakes in six hours settled nothing. Check the Coop chief's authority and model.

      - alert: PippaOutboxAgeing
        expr: pippa_outbox_oldest_age_seconds > 1800
        # When quiet hours end, the night's messages are old and about to go.
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A message has waited over 30 minutes for {{ $labels.channel }}. pippa outbox says why.

      - alert: PippaMessagesGivenUp
        expr: pippa_outbox_given_up > 0
        labels: {severity: warning}
        annotations:
          summary: Messages for {{ $labels.channel }} were given up on. Retry or drop them with pippa outbox.

      - alert: PippaActorRestarted
        expr: increase(pippa_actor_restarts_total[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.actor }} actor panicked and was restarted. The node's log has the cause.

      - alert: PippaUpkeepFailing
        expr: pippa_upkeep_failing > 0
        # One heartbeat that is lost is no news.
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The node's {{ $labels.task }} is failing. pippa doctor says why.
