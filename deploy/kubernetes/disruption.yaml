# A machine that is being emptied takes one pod of each kind at a time.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: nginx}
spec:
  selector: {matchLabels: {app: nginx}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: live}
spec:
  selector: {matchLabels: {app: live}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: worker}
spec:
  selector: {matchLabels: {app: worker}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: tasks}
spec:
  selector: {matchLabels: {app: tasks}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: beat}
spec:
  selector: {matchLabels: {app: beat}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
