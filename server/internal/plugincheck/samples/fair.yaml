version: 1
scheduler: fair
config:
  yarn.scheduler.fair.assignmultiple: true
  yarn.scheduler.fair.preemption: true
allocations: |
  <allocations>
    <defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
    <defaultFairSharePreemptionTimeout>10</defaultFairSharePreemptionTimeout>
    <queue name="etl"><weight>3</weight></queue>
    <queue name="science"><weight>2</weight></queue>
  </allocations>
