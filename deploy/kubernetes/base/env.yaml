apiVersion: apps/v1
kind: Deployment
metadata:
  name: env
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: env}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    metadata:
      labels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: env}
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
            matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: env}
      containers:
        - name: env
          image: whetstone
          args: [serve, env]
          envFrom:
            - configMapRef: {name: settings}
          env:
            - {name: WHETSTONE_PORT, value: "50051"}
            - {name: WHETSTONE_METRICS_PORT, value: "9464"}
            - {name: WHETSTONE_SANDBOX_ADDRESS, value: "dns:///sandbox:50052"}
            - {name: WHETSTONE_GRADER_ADDRESS, value: "dns:///grader:50053"}
            - {name: WHETSTONE_TOKENS_FILE, value: /secrets/callers/tokens}
            - {name: WHETSTONE_SERVICE_TOKEN_FILE, value: /secrets/service/token}
            - name: WHETSTONE_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: whetstone-database, key: url}
          ports:
            - {name: grpc, containerPort: 50051}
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
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: callers, mountPath: /secrets/callers, readOnly: true}
            - {name: service, mountPath: /secrets/service, readOnly: true}
      volumes:
        - {name: tmp, emptyDir: {sizeLimit: 1Gi}}
        - {name: callers, secret: {secretName: whetstone-callers}}
        - {name: service, secret: {secretName: whetstone-service}}
---
apiVersion: v1
kind: Service
metadata:
  name: env
spec:
  clusterIP: None  # Callers see every replica, and spread calls themselves.
  selector: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: env}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: env
spec:
  maxUnavailable: 25%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: env}
