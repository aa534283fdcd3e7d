# More is submitted than fits, until a topology is killed.
version: 1
scheduler: storm
nodes:
  - {name: east, count: 4, rack: /east, slots: 8, resources: {cpu: 400, memory: 16Gi}}
  - {name: gpu, count: 2, rack: /west, slots: 8, resources: {cpu: 400, memory: 32Gi, gpu.count: 2}}
topologies:
  - name: clicks
    user: ana
    components:
      - {name: read, parallelism: 4, cpu: 25, onHeap: 128}
      - {name: count, parallelism: 18, cpu: 50, onHeap: 256, inputs: [read]}
  - name: fraud
    user: ben
    submit: 20s
    components:
      - {name: cards, parallelism: 8, cpu: 50, onHeap: 256}
      - {name: score, parallelism: 2, cpu: 50, onHeap: 512, resources: {gpu.count: 1}, inputs: [cards]}
  - name: replay
    user: cam
    submit: 40s
    components: [{name: read, parallelism: 20, cpu: 50, onHeap: 256}]
events:
  - {at: 2m, killTopology: clicks}
  - {at: 3m, removeNode: east-0}
