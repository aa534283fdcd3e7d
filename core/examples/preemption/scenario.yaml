# A batch job has borrowed the whole cluster when production wakes up. The preemption monitor takes back
# production's guarantee a little each round. Set monitor.enable to false to see how long it would wait otherwise.
version: 1
config:
  yarn.resourcemanager.scheduler.monitor.enable: true
  yarn.scheduler.capacity.root.queues: production,batch
  yarn.scheduler.capacity.root.production.capacity: 70
  yarn.scheduler.capacity.root.batch.capacity: 30
  yarn.scheduler.capacity.root.batch.user-limit-factor: 4
nodes:
  - {name: worker, count: 12, resources: {memory: 32Gi, vcores: 16}}
apps:
  - name: reindex
    user: batch
    queue: batch
    tasks: [{name: shard, count: 240, resources: {memory: 4Gi}, duration: 8m}]
  - name: billing
    user: prod
    queue: production
    submit: 2m
    tasks:
      - {name: rate, count: 360, resources: {memory: 4Gi}, duration: 70s}
      - {name: invoice, after: rate, count: 24, resources: {memory: 8Gi}, duration: 2m}
