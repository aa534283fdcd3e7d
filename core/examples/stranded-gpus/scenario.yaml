# GPUs stand idle while training waits. A job that needs none has filled the memory of the GPU nodes,
# so their GPUs are stranded until its tasks end.
version: 1
config:
  yarn.resource-types: yarn.io/gpu
  yarn.scheduler.maximum-allocation-mb: 32768
  yarn.scheduler.capacity.resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator
  yarn.scheduler.capacity.root.queues: etl,ml
  yarn.scheduler.capacity.root.etl.capacity: 50
  yarn.scheduler.capacity.root.etl.user-limit-factor: 2
  yarn.scheduler.capacity.root.ml.capacity: 50
  yarn.scheduler.capacity.root.ml.user-limit-factor: 2
nodes:
  - {name: gpu, count: 4, rack: /gpu, resources: {memory: 64Gi, vcores: 32, yarn.io/gpu: 4}}
  - {name: east, count: 6, rack: /east, resources: {memory: 128Gi, vcores: 32}}
  - {name: west, count: 6, rack: /west, resources: {memory: 128Gi, vcores: 32}}
apps:
  - name: join
    user: etl
    queue: etl
    tasks: [{name: shuffle, count: 80, resources: {memory: 14Gi, vcores: 2}, duration: 20m}]
  - name: train
    user: ana
    queue: ml
    submit: 2m
    tasks: [{name: epoch, count: 32, resources: {memory: 12Gi, vcores: 4, yarn.io/gpu: 1}, duration: 5m}]
