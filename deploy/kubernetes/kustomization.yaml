# See docs/kubernetes.md. Set your image here, and your host name in ingress.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: doorbuster # deploy/nginx/kubernetes.conf names it too.

images:
  - name: doorbuster
    newName: registry.example.com/doorbuster
    newTag: 0.2.0

resources:
  - namespace.yaml
  - migrate.yaml
  - web.yaml
  - live.yaml
  - celery.yaml
  - nginx.yaml
  - ../nginx
  - ingress.yaml
  - autoscaling.yaml
  - disruption.yaml
  - network.yaml

patches:
  - path: patches/shop.yaml
    target: {labelSelector: "app in (migrate, web, live, worker, tasks, beat)", kind: Deployment|Job}
  - path: patches/node.yaml
    target: {labelSelector: "app in (web, live)", kind: Deployment}
  - path: patches/celery.yaml
    target: {labelSelector: "app in (worker, tasks, beat)", kind: Deployment}
  - path: patches/unprivileged.yaml
    target: {kind: Deployment|Job}
