# Idle executors starve another queue. A notebook's Spark session has finished its work, yet holds the cluster,
# and the reports wait until preemption is turned on at 20 minutes.
version: 1
config:
  yarn.scheduler.capacity.root.queues: notebooks,reports
  yarn.scheduler.capacity.root.notebooks.capacity: 40
  yarn.scheduler.capacity.root.notebooks.user-limit-factor: 3
  yarn.scheduler.capacity.root.reports.capacity: 60
nodes:
  - {name: worker, count: 10, resources: {memory: 32Gi, vcores: 16}}
apps:
  - name: notebook
    user: ana
    queue: notebooks
    session: true
    am: {memory: 8Gi}
    executors: {count: 39, resources: {memory: 7Gi, vcores: 4}}
    tasks: [{name: explore, count: 1200, duration: 15s}]
  - name: report
    count: 2
    every: 3m
    user: bi
    queue: reports
    submit: 5m
    executors: {min: 1, max: 12, resources: {memory: 7Gi, vcores: 4}}
    tasks:
      - {name: scan, count: 800, duration: 20s}
      - {name: join, after: scan, count: 100, duration: 45s}
events:
  - at: 20m
    refresh:
      config:
        yarn.resourcemanager.scheduler.monitor.enable: true
        yarn.resourcemanager.scheduler.monitor.policies: org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy
