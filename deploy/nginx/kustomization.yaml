# These files as a ConfigMap for deploy/kubernetes. It is here because kustomize reads no file above its own folder.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: nginx
    files:
      - cached.conf
      - kubernetes.conf
      - lanes.conf
      - logging.conf
      - no-media.conf
      - site.conf
      - unavailable.conf
      - upstream.conf
