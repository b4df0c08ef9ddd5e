# patches/ adds the image, the settings and the probes. autoscaling.yaml sets the number of pods.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: live
  labels: {app: live}
spec:
  selector:
    matchLabels: {app: live}
  template:
    metadata:
      labels: {app: live}
    spec:
      containers:
        - name: main
          args: [gunicorn, "--config=python:config.gunicorn_live", "--bind=0.0.0.0:8000"]
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {cpu: "2", memory: 1Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: live
  labels: {app: live}
spec:
  clusterIP: None
  selector: {app: live}
  ports:
    - {name: http, port: 8000}
