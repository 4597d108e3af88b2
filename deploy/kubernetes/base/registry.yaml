# Holds the tasks' runtimes. Sandboxes reach port 5000, which takes no pushes.
# To push: kubectl port-forward registry-0 5001
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: registry
spec:
  serviceName: registry
  selector:
    matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: registry}
  template:
    metadata:
      labels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: registry}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false  # Its own service would set REGISTRY_PORT.
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: pull
          image: registry:2
          env:
            - name: REGISTRY_STORAGE_MAINTENANCE
              value: "{readonly: {enabled: true}, uploadpurging: {enabled: false}}"
          ports:
            - {name: pull, containerPort: 5000}
          readinessProbe:
            httpGet: {path: /v2/, port: pull}
            periodSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 128Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: data, mountPath: /var/lib/registry, readOnly: true}
        - name: push
          image: registry:2
          env:
            - {name: REGISTRY_HTTP_ADDR, value: "127.0.0.1:5001"}
          ports:
            - {name: push, containerPort: 5001}
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: data, mountPath: /var/lib/registry}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 100Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: registry
spec:
  selector: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: registry}
  ports:
    - {name: pull, port: 5000, targetPort: pull}
