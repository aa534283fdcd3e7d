# A Storm cluster is full when the payments team submits a topology within its guarantee.
# Storm evicts an experiment to make room, and a supervisor is lost. The experiment comes
# back only when another topology is killed, and stays where it is when a spare node joins.
version: 1
scheduler: storm
files: [storm.yaml, clickstream.yaml]
nodes:
  - {name: east, count: 3, rack: /east}
  - {name: west, count: 2, rack: /west}
  - {name: gpu, rack: /west, resources: {gpu.count: 2}}
topologies:
  - name: clickstream # the Flux file has its graph
    user: analytics
  - name: experiment
    user: research
    submit: 30s
    components:
      - {name: replay, parallelism: 2, cpu: 25, onHeap: 256}
      - {name: features, parallelism: 10, cpu: 75, onHeap: 512, inputs: [replay]}
  - name: fraud
    user: payments
    submit: 2m
    config: {topology.priority: 5}
    components:
      - {name: cards, parallelism: 2, cpu: 25, onHeap: 256}
      - name: enrich
        parallelism: 6
        cpu: 75
        onHeap: 384
        inputs: [{from: cards, grouping: fields}]
        shared: [{name: merchants, kind: offHeapNode, size: 1Gi}]
      - {name: score, parallelism: 2, cpu: 50, onHeap: 1Gi, resources: {gpu.count: 1}, inputs: [enrich]}
events:
  - {at: 4m5s, removeNode: east-0}
  - {at: 6m5s, killTopology: clickstream}
  - {at: 10m, addNodes: [{name: spare, rack: /east}]}
