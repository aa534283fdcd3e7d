# What both YARN samples run: nodes of three shapes, more work than fits, locality, and nodes that leave and join.
version: 1
config:
  yarn.resource-types: yarn.io/gpu
nodes:
  - {name: east, count: 8, rack: /east, resources: {memory: 32Gi, vcores: 16}}
  - {name: west, count: 6, rack: /west, resources: {memory: 16Gi, vcores: 16}}
  - {name: gpu, count: 2, rack: /west, resources: {memory: 64Gi, vcores: 16, yarn.io/gpu: 4}}
apps:
  - name: load
    user: ana
    queue: etl
    tasks:
      - {name: map, count: 260, resources: {memory: 4Gi, vcores: 1}, duration: 40s}
      - {name: reduce, after: map, count: 12, resources: {memory: 8Gi, vcores: 2}, duration: 30s}
  - name: index
    user: ben
    queue: etl
    submit: 5s
    tasks: [{name: shard, count: 40, resources: {memory: 2Gi, vcores: 4}, duration: 25s, hosts: [east-5, west-2]}]
  - name: train
    user: cam
    queue: science
    submit: 10s
    tasks: [{name: epoch, count: 12, resources: {memory: 8Gi, vcores: 2, yarn.io/gpu: 1}, duration: 45s}]
  - name: query
    count: 4
    every: 15s
    user: dev
    queue: science
    submit: 2s
    tasks: [{name: scan, count: 30, resources: {memory: 3Gi, vcores: 1}, duration: 20s, racks: [/west]}]
events:
  - {at: 50s, removeNode: east-0}
  - {at: 70s, addNodes: [{name: spare, count: 2, rack: /east, resources: {memory: 32Gi, vcores: 16}}]}
