# For `promtool test rules`: a healthy cluster raises nothing, and a sick one every alert.
rule_files: [../../deploy/monitoring/alerts.yml]
tests:
  - name: healthy
    interval: 1m
    input_series:
      - {series: 'up{job="whetstone", service="env", instance="a"}', values: 1x40}
      - {series: 'up{job="whetstone", service="env", instance="b"}', values: 0x40}
      - {series: 'up{job="whetstone", service="sandbox"}', values: 1x40}
      - {series: 'up{job="whetstone", service="grader"}', values: 1x40}
      - {series: 'up{job="whetstone", service="grader-sandbox"}', values: 1x40}
      - {series: 'whetstone_infrastructure_errors_total{service="env"}', values: 0+10x40}
      - {series: 'whetstone_rpc_seconds_count{service="env"}', values: 0+1000x40}
      - {series: 'whetstone_jail_runs_total{outcome="exited"}', values: 0+100x40}
      - {series: 'whetstone_jail_runs_total{outcome="timed_out"}', values: 0+5x40}
      - {series: 'whetstone_jail_runs_total{outcome="failed"}', values: 1x40}
      - {series: 'whetstone_queue_depth{service="sandbox"}', values: 0x33 500x6}
      - {series: 'whetstone_slots{service="sandbox"}', values: 4x40}
      - {series: 'whetstone_action_seconds_bucket{action="view_file", le="0.5"}', values: 0+99x40}
      - {series: 'whetstone_action_seconds_bucket{action="view_file", le="1.0"}', values: 0+100x40}
      - {series: 'whetstone_action_seconds_bucket{action="view_file", le="+Inf"}', values: 0+100x40}
      - {series: 'process_cpu_seconds_total{job="whetstone"}', values: 0+40x40}
      - {series: 'process_start_time_seconds{job="whetstone"}', values: 1x20 2x19}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 40m, exp_samples: []}

  - name: sick
    interval: 1m
    input_series:
      - {series: 'up{job="whetstone", service="env"}', values: 1x40}
      - {series: 'up{job="whetstone", service="sandbox"}', values: 1x40}
      - {series: 'up{job="whetstone", service="grader"}', values: 0x40}
      - {series: 'up{job="whetstone", service="grader-sandbox"}', values: 1x40}
      - {series: 'whetstone_infrastructure_errors_total{service="env"}', values: 0+100x40}
      - {series: 'whetstone_rpc_seconds_count{service="env"}', values: 0+1000x40}
      - {series: 'whetstone_jail_runs_total{outcome="exited"}', values: 0+100x40}
      - {series: 'whetstone_jail_runs_total{outcome="out_of_memory"}', values: 0+20x40}
      - {series: 'whetstone_jail_runs_total{outcome="failed"}', values: 0+1x40}
      - {series: 'whetstone_queue_depth{service="sandbox"}', values: 9x40}
      - {series: 'whetstone_slots{service="sandbox"}', values: 4x40}
      - {series: 'whetstone_action_seconds_bucket{action="view_file", le="0.5"}', values: 0+50x40}
      - {series: 'whetstone_action_seconds_bucket{action="view_file", le="1.0"}', values: 0+100x40}
      - {series: 'whetstone_action_seconds_bucket{action="view_file", le="+Inf"}', values: 0+100x40}
      - {series: 'process_cpu_seconds_total{job="whetstone"}', values: 0+59x40}
      - {series: 'process_start_time_seconds{job="whetstone"}', values: 1+1x40}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="WhetstoneServiceDown"}', value: 1}
          - {labels: '{alertname="WhetstoneOutages"}', value: 1}
          - {labels: '{alertname="WhetstoneJailsFailing"}', value: 1}
          - {labels: '{alertname="WhetstoneQueueBacklog"}', value: 1}
          - {labels: '{alertname="WhetstoneSlowReads"}', value: 1}
          - {labels: '{alertname="WhetstoneProcessSaturated"}', value: 1}
          - {labels: '{alertname="WhetstoneJobsHitLimits"}', value: 1}
          - {labels: '{alertname="WhetstoneRestarting"}', value: 1}
