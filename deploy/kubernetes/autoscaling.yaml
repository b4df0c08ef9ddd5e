# A crowd arrives faster than pods start, so raise minReplicas before a sale.
# Each pod holds PostgreSQL connections: see docs/kubernetes.md before raising maxReplicas.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 3
  maxReplicas: 12
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 80}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 900}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: live}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: live}
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 80}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 900}
