# For workers and beats. They take no traffic, so they have no readiness probe.
apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  template:
    spec:
      terminationGracePeriodSeconds: 60 # A job that needs longer is taken over by another worker.
      containers:
        - name: main
          startupProbe:
            exec: {command: [python, -m, shop.infra.jobs.alive]}
            periodSeconds: 5
            timeoutSeconds: 10
            failureThreshold: 36
          livenessProbe:
            exec: {command: [python, -m, shop.infra.jobs.alive]}
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 3
