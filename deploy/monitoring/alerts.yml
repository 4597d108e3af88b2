# docs/operations.md says what to do about each.
groups:
  - name: whetstone
    rules:
      - alert: WhetstoneServiceDown
        expr: |
          absent(up{job="whetstone", service="env"} == 1)
          or absent(up{job="whetstone", service="sandbox"} == 1)
          or absent(up{job="whetstone", service="grader"} == 1)
          or absent(up{job="whetstone", service="grader-sandbox"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of a service answers, so rollouts are waiting.

      - alert: WhetstoneOutages
        expr: |
          sum(rate(whetstone_infrastructure_errors_total{service="env"}[5m]))
          / sum(rate(whetstone_rpc_seconds_count{service="env", rpc!="StepMany"}[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 5% of trainers' calls meet an outage. The SDK gives up after 15 minutes.

      - alert: WhetstoneJailsFailing
        expr: sum by (instance) (increase(whetstone_jail_runs_total{outcome="failed"}[10m])) > 5
        labels: {severity: critical}
        annotations:
          summary: Jails on {{ $labels.instance }} fail to start, or are starved of CPU.

      - alert: WhetstoneQueueBacklog
        expr: sum by (service) (whetstone_queue_depth) > 2 * sum by (service) (whetstone_slots)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: More than two jobs wait for each {{ $labels.service }} slot.

      - alert: WhetstoneSlowReads
        expr: |
          histogram_quantile(0.95, sum by (le) (rate(whetstone_action_seconds_bucket{action="view_file"}[5m])))
          > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Steps that need only the env service and the database take over 500 ms.

      - alert: WhetstoneProcessSaturated
        expr: rate(process_cpu_seconds_total{job="whetstone"}[5m]) > 0.9
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A {{ $labels.service }} process is using the one core that it can.

      - alert: WhetstoneJobsHitLimits
        expr: |
          sum(rate(whetstone_jail_runs_total{outcome=~"timed_out|out_of_memory"}[15m]))
          / sum(rate(whetstone_jail_runs_total[15m])) > 0.1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over 10% of jobs run out of time or memory, and are scored that way.

      - alert: WhetstoneRestarting
        expr: changes(process_start_time_seconds{job="whetstone"}[30m]) > 2
        labels: {severity: warning}
        annotations:
          summary: A {{ $labels.service }} process keeps restarting.
