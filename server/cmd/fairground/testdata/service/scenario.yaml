version: 1
config:
  yarn.scheduler.capacity.root.queues: etl,adhoc
  yarn.scheduler.capacity.root.etl.capacity: 70
  yarn.scheduler.capacity.root.adhoc.capacity: 30
nodes: [{name: worker, count: 4, resources: {memory: 16Gi, vcores: 8}}]
apps:
  - {name: nightly, user: ana, queue: etl, tasks: [{name: map, count: 60, resources: {memory: 2Gi}, duration: 1m}]}
  - {name: query, user: bo, queue: adhoc, submit: 20s, tasks: [{name: scan, count: 10, resources: {memory: 1Gi}, duration: 30s}]}
