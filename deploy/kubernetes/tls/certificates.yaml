apiVersion: apps/v1
kind: Deployment
metadata:
  name: env
spec:
  template:
    spec:
      containers:
        - name: env
          env:
            - {name: WHETSTONE_TLS_CERT, value: /secrets/tls/tls.crt}
            - {name: WHETSTONE_TLS_KEY, value: /secrets/tls/tls.key}
            - {name: WHETSTONE_TLS_CA, value: /secrets/tls/ca.crt}
          volumeMounts:
            - {name: tls, mountPath: /secrets/tls, readOnly: true}
      volumes:
        - {name: tls, secret: {secretName: whetstone-tls-env}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  template:
    spec:
      containers:
        - name: gateway
          env:
            - {name: WHETSTONE_TLS_CERT, value: /secrets/tls/tls.crt}
            - {name: WHETSTONE_TLS_KEY, value: /secrets/tls/tls.key}
            - {name: WHETSTONE_TLS_CA, value: /secrets/tls/ca.crt}
          volumeMounts:
            - {name: tls, mountPath: /secrets/tls, readOnly: true}
      volumes:
        - {name: tls, secret: {secretName: whetstone-tls-gateway}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: grader
spec:
  template:
    spec:
      containers:
        - name: grader
          env:
            - {name: WHETSTONE_TLS_CERT, value: /secrets/tls/tls.crt}
            - {name: WHETSTONE_TLS_KEY, value: /secrets/tls/tls.key}
          volumeMounts:
            - {name: tls, mountPath: /secrets/tls, readOnly: true}
      volumes:
        - {name: tls, secret: {secretName: whetstone-tls-grader}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sandbox
spec:
  template:
    spec:
      containers:
        - name: sandbox
          env:
            - {name: WHETSTONE_TLS_CERT, value: /secrets/tls/tls.crt}
            - {name: WHETSTONE_TLS_KEY, value: /secrets/tls/tls.key}
          volumeMounts:
            - {name: tls, mountPath: /secrets/tls, readOnly: true}
      volumes:
        - {name: tls, secret: {secretName: whetstone-tls-sandbox}}
