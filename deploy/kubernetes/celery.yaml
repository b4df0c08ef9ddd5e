# patches/ adds the image, the settings and the probes. With two beats, each job still runs once.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  labels: {app: worker}
spec:
  replicas: 2
  selector:
    matchLabels: {app: worker}
  template:
    metadata:
      labels: {app: worker}
    spec:
      containers:
        - name: main
          args: [celery, --app=config.celery, --quiet, worker, --queues=pulse]
          env:
            - {name: WORKER_METRICS_ADDRESS, value: "0.0.0.0:8000"}
          ports:
            - {name: http, containerPort: 8000}
          resources:
            requests: {cpu: 250m, memory: 768Mi}
            limits: {cpu: "2", memory: 2Gi}
---
# Celery tasks of your own, which here cannot keep jobs and mail waiting. With none, it needs no replica.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tasks
  labels: {app: tasks}
spec:
  replicas: 1
  selector:
    matchLabels: {app: tasks}
  template:
    metadata:
      labels: {app: tasks}
    spec:
      containers:
        - name: main
          args: [celery, --app=config.celery, --quiet, worker, --exclude-queues=pulse, --hostname=tasks@]
          env:
            - {name: WORKER_METRICS_ADDRESS, value: "0.0.0.0:8000"}
          ports:
            - {name: http, containerPort: 8000}
          resources:
            requests: {cpu: 250m, memory: 768Mi}
            limits: {cpu: "2", memory: 2Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: beat
  labels: {app: beat}
spec:
  replicas: 2
  selector:
    matchLabels: {app: beat}
  template:
    metadata:
      labels: {app: beat}
    spec:
      containers:
        - name: main
          args: [celery, --app=config.celery, --quiet, beat]
          resources:
            requests: {cpu: 50m, memory: 192Mi}
            limits: {cpu: "1", memory: 384Mi}
