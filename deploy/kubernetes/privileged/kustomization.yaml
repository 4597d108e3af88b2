# Sandboxes run as root in privileged containers, on nodes of their own. Each jail gets a cgroup.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
patches:
  - path: jails.yaml
