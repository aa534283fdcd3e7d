# One user can't fill an idle cluster. Her queue may grow to all of it, yet her job stays at a quarter:
# user-limit-factor is 1 by default, which holds each user to the queue's guarantee.
version: 1
files: [capacity-scheduler.xml]
nodes:
  - {name: worker, count: 16, resources: {memory: 32Gi, vcores: 16}}
apps:
  - name: genome
    user: ana
    queue: research
    tasks: [{name: align, count: 600, resources: {memory: 4Gi}, duration: 2m}]
  - name: heartbeat
    count: 4
    every: 10m
    user: ops
    queue: production
    submit: 2m
    tasks: [{name: probe, count: 12, resources: {memory: 4Gi}, duration: 90s}]
