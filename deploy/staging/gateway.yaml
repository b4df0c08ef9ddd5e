# For a staging cluster only: see docs/staging.md. Put your own image in.
apiVersion: apps/v1
kind: Deployment
metadata: {name: gateway, namespace: doorbuster}
spec:
  strategy: {type: Recreate} # Its records are in one pod.
  selector:
    matchLabels: {app: gateway}
  template:
    metadata:
      labels: {app: gateway}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: main
          image: registry.example.com/doorbuster:0.2.0
          args: [gunicorn, "--config=python:config.gunicorn_gateway", "--bind=0.0.0.0:8026"]
          envFrom:
            - secretRef: {name: shop}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          readinessProbe:
            httpGet: {path: /healthz, port: 8026}
---
apiVersion: v1
kind: Service
metadata: {name: gateway, namespace: doorbuster}
spec:
  selector: {app: gateway}
  ports:
    - {name: http, port: 8026}
