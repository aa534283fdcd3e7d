# Two apps on a cluster with room to spare, so that a placement rule has a choice.
version: 1
scheduler: capacity
config:
  yarn.scheduler.maximum-allocation-mb: 65536
  yarn.scheduler.capacity.root.queues: default
  yarn.scheduler.capacity.root.default.capacity: 100
nodes:
  - {name: small, count: 6, resources: {memory: 16Gi, vcores: 8}}
  - {name: large, count: 2, resources: {memory: 64Gi, vcores: 32}}
apps:
  - name: load
    user: ana
    tasks: [{name: map, count: 24, resources: {memory: 4Gi}, duration: 2m}]
  - name: report
    user: ben
    submit: 30s
    tasks: [{name: join, count: 3, resources: {memory: 40Gi}, duration: 1m}]
