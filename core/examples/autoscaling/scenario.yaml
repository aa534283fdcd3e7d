# Autoscaling trades node-hours for wait. Four nodes become up to 24 for each hour's batch, four minutes late.
# Give the spot group a min of 20 to see no wait, at more than twice the node-hours.
version: 1
config:
  yarn.scheduler.capacity.root.queues: default
  yarn.scheduler.capacity.root.default.capacity: 100
nodes:
  - {name: core, count: 4, resources: {memory: 32Gi, vcores: 16}}
  - name: spot
    resources: {memory: 32Gi, vcores: 16}
    autoscale: {min: 0, max: 20, delay: 4m, idleTimeout: 5m}
apps:
  - name: batch
    count: 4
    every: 1h
    user: etl
    executors: {max: 80, resources: {memory: 7Gi, vcores: 4}}
    tasks: [{name: load, count: 3000, duration: 1m}]
  - name: query
    count: 4
    every: 1h
    submit: 1m
    user: ana
    executors: {max: 8, resources: {memory: 7Gi, vcores: 4}}
    tasks: [{name: scan, count: 200, duration: 20s}]
