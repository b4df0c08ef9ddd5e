# For every pod that runs the shop's image.
apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  template:
    spec:
      containers:
        - name: main
          image: doorbuster
          envFrom:
            - secretRef: {name: shop}
          # These win over the Secret.
          env:
            - {name: DEMO_MODE, value: "off"}
            # One worker in a container: the autoscaler adds pods, and a probe then speaks for that one worker.
            - {name: WEB_CONCURRENCY, value: "1"}
            - {name: LIVE_CONCURRENCY, value: "1"}
            # Time for a pod that is ending to leave the cluster's DNS, and for NGINX to ask again.
            - {name: DRAIN_SECONDS, value: "35"}
          volumeMounts:
            - {name: authorities, mountPath: /etc/shop-ca, readOnly: true}
      volumes:
        # The certificate authorities of managed servers, if they have their own. See docs/kubernetes.md.
        - name: authorities
          configMap: {name: shop-ca, optional: true}
