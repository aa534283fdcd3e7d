# One container, which fits on the first node alone.
version: 1
seed: 1
config:
  yarn.scheduler.capacity.root.queues: default
  yarn.scheduler.capacity.root.default.capacity: 100
nodes:
  - {name: large, resources: {memory: 8Gi, vcores: 8}}
  - {name: small, resources: {memory: 1Gi, vcores: 1}}
apps:
  - {name: job, user: ana, tasks: [], am: {memory: 2Gi}}
