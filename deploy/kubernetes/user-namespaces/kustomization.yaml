# Sandboxes have no capabilities and are nobody to the node. A watchdog limits each jail's memory.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
patches:
  - path: jails.yaml
