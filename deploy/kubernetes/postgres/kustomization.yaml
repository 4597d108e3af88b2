# One PostgreSQL, with no standby or backups. Leave it out if you have a managed one.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [postgres.yaml]
