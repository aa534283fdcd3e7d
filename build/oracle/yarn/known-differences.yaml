# The scenarios in which Fairground is known to differ from Hadoop, by suite and seed. The oracle fails on any other
# difference, and if one of these changes or goes. The difference is the text that the oracle prints with -brief.

plans-153:
  cause: After a refresh, the CapacityScheduler loses track of a plan's leaves, and gives them no resources. Fairground keeps them, and warns.
  difference: >-
    figures at 15425 ms: Hadoop: root.bi.reservation_1700000000000_0004 guaranteed [] | Fairground:
    [memory=1024,vcores=1]

plans-158:
  cause: After a refresh, the CapacityScheduler loses track of a plan's leaves, and gives them no resources. Fairground keeps them, and warns.
  difference: >-
    figures at 21505 ms: Hadoop: root.etl.reservation_1700000000000_0002 guaranteed [] | Fairground:
    [memory=2048,vcores=1]

plans-223:
  cause: After a refresh, the CapacityScheduler loses track of a plan's leaves, and rejects their apps. Fairground keeps them, and warns.
  difference: >-
    decision at 7917 ms: Hadoop: 7917ms reject app1 | Fairground: 7917ms admit app1 root.etl.root.etl-default

plans-240:
  cause: After a refresh, the CapacityScheduler loses track of a plan's leaves, and gives them no resources. Fairground keeps them, and warns.
  difference: >-
    figures at 7000 ms: Hadoop: root.bi.bi1.reservation_1700000000000_0002 guaranteed [] | Fairground:
    [memory=1123,vcores=1]

plans-345:
  cause: Hadoop spares a container in a plan's default leaf, which Fairground preempts. The cause is not known.
  difference: >-
    decision at 12000 ms: Hadoop: 12s end app4 failed | Fairground: 12s preempt app1 root.default.root.default-default
    n0 [memory=1024,vcores=1]

plans-470:
  cause: With capacity vectors, Hadoop keeps a plan's first default leaf beside the one that the follower creates.
  difference: >-
    figures at 0 ms: Hadoop: queues [root root.bi root.bi.bi1 root.bi.bi2 root.bi.bi2.bi2x root.bi.bi2.bi2y root.bi.bi3
    root.default root.default.default-default root.default.root.default-default root.etl root.ml root.ml.ml1 root.ml.ml2
    root.ml.ml3 root.ml.ml3.ml3x root.ml.ml3.ml3y] | Fairground: queues [root root.bi root.bi.bi1 root.bi.bi2
    root.bi.bi2.bi2x root.bi.bi2.bi2y root.bi.bi3 root.default root.default.root.default-default root.etl root.ml
    root.ml.ml1 root.ml.ml2 root.ml.ml3 root.ml.ml3.ml3x root.ml.ml3.ml3y]

fair-plans-328:
  cause: In Hadoop, a reload that makes a leaf with apps reservable ends in a NullPointerException. Fairground accepts the reload.
  difference: >-
    decision at 25551 ms: Hadoop: 26s reject r0app2 | Fairground: 25551ms refresh

fair-plans-463:
  cause: Hadoop fails an app that the follower has moved, once its old leaf has gone. Fairground lets it run.
  difference: >-
    decision at 41000 ms: Hadoop: 41s end r3app0 failed | Fairground: 41s allocate r3app0 root.bi.bi-default n0
    [memory=2048,vcores=2]

views/allocation-54:
  cause: A pending amount overflows 64 bits differently.
  difference: |-
    scheduler.queues.queue[bi].queues.queue[bi1].resources.resourceUsagesByPartition[].pending.resourceInformations.resourceInformation[yarn.io/gpu].value: Hadoop has -9.223372036854776e+18, Fairground 9.223372036854776e+18
    scheduler.queues.queue[bi].resources.resourceUsagesByPartition[].pending.resourceInformations.resourceInformation[yarn.io/gpu].value: Hadoop has -9.223372036854776e+18, Fairground 9.223372036854776e+18

views/allocation-70:
  cause: After a refresh, Hadoop's metrics report that nothing is available.
  difference: |-
    metrics.availableMB: Hadoop has 0, Fairground 45056
    metrics.availableVirtualCores: Hadoop has 0, Fairground 34
    metrics.totalMB: Hadoop has 2048, Fairground 47104
    metrics.totalVirtualCores: Hadoop has 2, Fairground 36

views/allocation-94:
  cause: Two auto-created leaves show another maxApplications. The cause is not known.
  difference: |-
    scheduler.queues.queue[bi].queues.queue[ana].maxApplications: Hadoop has 2000, Fairground 2
    scheduler.queues.queue[bi].queues.queue[ana].maxApplicationsPerUser: Hadoop has 2000, Fairground 2
    scheduler.queues.queue[bi].queues.queue[cy].maxApplications: Hadoop has 2000, Fairground 2
    scheduler.queues.queue[bi].queues.queue[cy].maxApplicationsPerUser: Hadoop has 2000, Fairground 2
