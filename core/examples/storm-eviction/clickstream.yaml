# A Flux topology.
name: clickstream
config:
  topology.priority: 15
spouts:
  - {id: clicks, className: example.ClickSpout, parallelism: 4, cpuLoad: 50, onHeapMemoryLoad: 256}
bolts:
  - {id: sessions, className: example.SessionBolt, parallelism: 8, cpuLoad: 75, onHeapMemoryLoad: 640}
  - {id: store, className: example.StoreBolt, parallelism: 4, cpuLoad: 25, onHeapMemoryLoad: 256}
streams:
  - {from: clicks, to: sessions, grouping: {type: FIELDS, args: [visitor]}}
  - {from: sessions, to: store, grouping: {type: LOCAL_OR_SHUFFLE}}
