# Apply ../user-namespaces or ../privileged. On its own, this gives a sandbox too few rights to start.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - env.yaml
  - gateway.yaml
  - grader.yaml
  - registry.yaml
  - sandbox.yaml
  - network-policies.yaml
configMapGenerator:
  - name: settings
    envs: [settings.env]
