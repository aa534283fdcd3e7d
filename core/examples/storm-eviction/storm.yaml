storm.scheduler: "org.apache.storm.scheduler.resource.ResourceAwareScheduler"
supervisor.cpu.capacity: 400.0
supervisor.memory.capacity.mb: 8192.0
supervisor.slots.ports: [6700, 6701, 6702, 6703]
topology.worker.max.heap.size.mb: 2048.0

resource.aware.scheduler.user.pools:
  payments: {cpu: 1000, memory: 16384}
  analytics: {cpu: 1000, memory: 16384}
  research: {cpu: 200, memory: 4096}
