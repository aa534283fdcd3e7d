# With this, a native run lasts long enough to be interrupted.
apps:
  - {name: nightly, user: ana, queue: etl, tasks: [{name: map, count: 10000, resources: {memory: 2Gi}, duration: 5s}]}
