# TLS on every connection that leaves a pod for another service. docs/deploy.md names the secrets.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: certificates.yaml
