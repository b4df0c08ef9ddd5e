# Checks the settings and migrates. A release runs it before it touches any other pod: see docs/kubernetes.md.
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  labels: {app: migrate}
spec:
  backoffLimit: 4 # A migration gives up on a lock after 3 s, so in a busy shop it may need another try.
  activeDeadlineSeconds: 1800
  template:
    metadata:
      labels: {app: migrate}
    spec:
      restartPolicy: Never
      containers:
        - name: main
          args: [python, manage.py, prepare]
          env:
            # For a DATABASE_URL that leads to PgBouncer, which migrations must go around.
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef: {name: shop, key: DIRECT_DATABASE_URL, optional: true}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {cpu: "1", memory: 1Gi}
