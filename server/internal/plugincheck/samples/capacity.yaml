version: 1
scheduler: capacity
config:
  yarn.resourcemanager.scheduler.monitor.enable: true
  yarn.scheduler.capacity.resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator
  yarn.scheduler.capacity.root.queues: etl,science
  yarn.scheduler.capacity.root.etl.capacity: 60
  yarn.scheduler.capacity.root.etl.user-limit-factor: 2
  yarn.scheduler.capacity.root.etl.minimum-user-limit-percent: 25
  yarn.scheduler.capacity.root.science.capacity: 40
  yarn.scheduler.capacity.root.science.user-limit-factor: 3
