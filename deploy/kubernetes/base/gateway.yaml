apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: gateway}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    metadata:
      labels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: gateway}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: gateway}
      containers:
        - name: gateway
          image: whetstone
          args: [serve, gateway]
          envFrom:
            - configMapRef: {name: settings}
          env:
            - {name: WHETSTONE_PORT, value: "8000"}
            - {name: WHETSTONE_METRICS_PORT, value: "9464"}
            - {name: WHETSTONE_ENV_ADDRESS, value: "dns:///env:50051"}
            - {name: WHETSTONE_TOKENS_FILE, value: /secrets/callers/tokens}
          ports:
            - {name: http, containerPort: 8000}
            - {name: metrics, containerPort: 9464}
          startupProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 10
            failureThreshold: 6
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: callers, mountPath: /secrets/callers, readOnly: true}
          lifecycle:
            preStop:
              sleep: {seconds: 5}  # Until every node has stopped sending it new connections.
      volumes:
        - {name: tmp, emptyDir: {sizeLimit: 1Gi}}
        - {name: callers, secret: {secretName: whetstone-callers}}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: gateway}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 25%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: gateway}
