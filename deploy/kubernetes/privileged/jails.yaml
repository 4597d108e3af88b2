apiVersion: apps/v1
kind: Deployment
metadata:
  name: sandbox
spec:
  template:
    spec:
      nodeSelector: {whetstone/jails: "true"}
      tolerations:
        - {key: whetstone/jails, operator: Exists, effect: NoSchedule}
      containers:
        - name: sandbox
          securityContext:
            privileged: true
            allowPrivilegeEscalation: true
            capabilities: null
            runAsNonRoot: false
            runAsUser: 0
            runAsGroup: 0
            seccompProfile: {type: Unconfined}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: grader
spec:
  template:
    spec:
      nodeSelector: {whetstone/jails: "true"}
      tolerations:
        - {key: whetstone/jails, operator: Exists, effect: NoSchedule}
      initContainers:
        - name: sandbox
          securityContext:
            privileged: true
            allowPrivilegeEscalation: true
            capabilities: null
            runAsNonRoot: false
            runAsUser: 0
            runAsGroup: 0
            seccompProfile: {type: Unconfined}
