# For web and live nodes.
apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  minReadySeconds: 10 # A new pod that fails at once must not cost an old one.
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 50%}
  template:
    spec:
      # Longer than DRAIN_SECONDS and the 30 s that Gunicorn then gives a request.
      terminationGracePeriodSeconds: 70
      containers:
        - name: main
          ports:
            - {name: http, containerPort: 8000}
          # Not /readyz: a node that waits for PostgreSQL or a migration gains nothing from a restart.
          startupProbe:
            httpGet: {path: /livez, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /livez, port: http}
            periodSeconds: 10
            timeoutSeconds: 40 # Longer than the 35 s that NGINX lets a request take.
            failureThreshold: 3
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 3
