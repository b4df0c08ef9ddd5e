# The shop's own NGINX, behind the ingress. It caches the sale's page, which spares the web pods most of a crowd.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: nginx
  labels: {app: nginx}
spec:
  replicas: 2
  minReadySeconds: 10
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app: nginx}
  template:
    metadata:
      labels: {app: nginx}
    spec:
      terminationGracePeriodSeconds: 50 # Longer than the sleep and NGINX's `worker_shutdown_timeout`.
      containers:
        - name: main
          image: nginx:1.31.4-alpine # Its stop signal is SIGQUIT, which lets requests finish.
          command: [nginx, -e, stderr, -c, /etc/doorbuster/kubernetes.conf]
          ports:
            - {name: http, containerPort: 8080}
          lifecycle:
            preStop:
              sleep: {seconds: 15} # Until the ingress has stopped sending to it.
          startupProbe:
            httpGet: {path: /nginx-health, port: http}
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /nginx-health, port: http}
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /nginx-health, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {cpu: "2", memory: 1Gi}
          volumeMounts:
            - {name: configuration, mountPath: /etc/doorbuster, readOnly: true}
      volumes:
        - name: configuration
          configMap: {name: nginx}
---
apiVersion: v1
kind: Service
metadata:
  name: nginx
  labels: {app: nginx}
spec:
  selector: {app: nginx}
  ports:
    - {name: http, port: 80, targetPort: http}
