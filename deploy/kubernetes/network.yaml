# A node believes the address and scheme that a private peer reports, so only NGINX and monitors may be its peers.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: nodes}
spec:
  podSelector:
    matchExpressions:
      - {key: app, operator: In, values: [web, live, worker, tasks, beat, migrate]}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {matchLabels: {app: nginx}}
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}
