apiVersion: apps/v1
kind: Deployment
metadata:
  name: sandbox
spec:
  template:
    spec:
      hostUsers: false
      containers:
        - name: sandbox
          securityContext:
            # The usual profiles refuse new namespaces and mounts. Jails bring their own seccomp.
            seccompProfile: {type: Unconfined}
            appArmorProfile: {type: Unconfined}
            # The kernel mounts a new /proc only where the old one is wholly visible.
            procMount: Unmasked
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: grader
spec:
  template:
    spec:
      hostUsers: false
      initContainers:
        - name: sandbox
          securityContext:
            seccompProfile: {type: Unconfined}
            appArmorProfile: {type: Unconfined}
            procMount: Unmasked
