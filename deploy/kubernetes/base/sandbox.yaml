apiVersion: apps/v1
kind: Deployment
metadata:
  name: sandbox
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: sandbox}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    metadata:
      labels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: sandbox}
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
            matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: sandbox}
      containers:
        - name: sandbox
          image: whetstone
          args: [serve, sandbox]
          envFrom:
            - configMapRef: {name: settings}
          env:
            - {name: WHETSTONE_PORT, value: "50052"}
            - {name: WHETSTONE_METRICS_PORT, value: "9464"}
            - {name: WHETSTONE_SLOTS, value: "4"}
            - {name: WHETSTONE_RUNTIME_REGISTRY, value: "http://registry:5000"}
            - {name: WHETSTONE_RUNTIME_CACHE, value: /runtimes}
            - {name: WHETSTONE_SERVICE_TOKEN_FILE, value: /secrets/service/token}
          ports:
            - {name: grpc, containerPort: 50052}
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
            # The limit holds every slot at its worst, so that no agent can get the container killed.
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 11Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: runtimes, mountPath: /runtimes}
            - {name: service, mountPath: /secrets/service, readOnly: true}
      volumes:
        - {name: tmp, emptyDir: {sizeLimit: 1Gi}}
        - {name: runtimes, emptyDir: {sizeLimit: 22Gi}}  # Above WHETSTONE_RUNTIME_CACHE_MB
        - {name: service, secret: {secretName: whetstone-service}}
---
apiVersion: v1
kind: Service
metadata:
  name: sandbox
spec:
  clusterIP: None  # Callers see every replica, and spread calls themselves.
  selector: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: sandbox}
  ports:
    - {name: grpc, port: 50052, targetPort: grpc}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sandbox
spec:
  maxUnavailable: 25%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: whetstone, app.kubernetes.io/component: sandbox}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: sandbox
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: sandbox}
  minReplicas: 2
  maxReplicas: 32
  metrics:
    - type: ContainerResource
      containerResource:
        container: sandbox
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 900  # Rollouts pause while the trainer updates its weights.
