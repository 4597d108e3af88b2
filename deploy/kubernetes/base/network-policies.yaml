# Everything is refused but the calls in docs/architecture.md, name lookups and scrapes.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: metrics-only
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: whetstone}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {whetstone/monitoring: "true"}
      ports: [{port: 9464}, {port: 9465}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gateway
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: gateway}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {whetstone/client: "true"}
      ports: [{port: 8000}]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: env}
      ports: [{port: 50051}]
    - ports: [{port: 53, protocol: UDP}, {port: 53}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: env
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: env}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {whetstone/client: "true"}
        - podSelector:
            matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: gateway}
      ports: [{port: 50051}]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: sandbox}
      ports: [{port: 50052}]
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: grader}
      ports: [{port: 50053}]
    - ports: [{port: 5432}]  # The database may be outside the cluster.
    - ports: [{port: 53, protocol: UDP}, {port: 53}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: sandbox
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: sandbox}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: env}
      ports: [{port: 50052}]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: registry}
      ports: [{port: 5000}]
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: kube-system}
      ports: [{port: 53, protocol: UDP}, {port: 53}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: grader
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: grader}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: env}
      ports: [{port: 50053}]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: registry}
      ports: [{port: 5000}]
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: kube-system}
      ports: [{port: 53, protocol: UDP}, {port: 53}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: registry
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: registry}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: sandbox}
        - podSelector:
            matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: grader}
      ports: [{port: 5000}]
