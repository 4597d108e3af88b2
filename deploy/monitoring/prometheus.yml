# For a Prometheus inside the cluster. The alerts and the dashboard need `job` and `service`.
rule_files: [alerts.yml]

scrape_configs:
  - job_name: whetstone
    scrape_interval: 15s
    kubernetes_sd_configs:
      - role: pod
        selectors:
          - {role: pod, label: app.kubernetes.io/name=whetstone}
    relabel_configs:
      - {source_labels: [__meta_kubernetes_pod_container_port_name], regex: metrics.*, action: keep}
      - {source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_component], target_label: service}
      - source_labels: [__meta_kubernetes_pod_container_port_name]
        regex: metrics-sandbox
        target_label: service
        replacement: grader-sandbox
      - {source_labels: [__meta_kubernetes_pod_name], target_label: pod}
