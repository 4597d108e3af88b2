# A whole installation. Copy this folder, and name your own image.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: whetstone
resources: [../user-namespaces]  # or ../privileged
components: [../postgres]  # and ../tls
images:
  - {name: whetstone, newName: whetstone, newTag: 0.1.0}
