const property = (name: string, value: string | number) =>
  `  <property><name>yarn.scheduler.capacity.${name}</name><value>${value}</value></property>`;

export const queuesXml = (capacityOfB = 40) =>
  [
    "<configuration>",
    property("root.queues", "a,b"),
    property("root.a.capacity", 60),
    property("root.b.capacity", capacityOfB),
    "</configuration>",
  ].join("\n");

export const swimTrace = [0, 1, 2, 3].map((i) => `job${i}\t${10 * i}\t10\t900000000\t5000000\t1000\n`).join("");

/** The second app is held by the AM limit until the first ends, at about ten minutes. */
export const oneAfterAnother = `version: 1
files: [conf/queues.xml]
nodes: [{name: n, count: 2, resources: {memory: 8Gi, vcores: 8}}]
apps:
  - {name: early, user: ana, queue: root.a, tasks: [{name: t, count: 2, resources: {memory: 1Gi}, duration: 10m}]}
  - {name: late, user: ana, queue: root.a, submit: 1m, tasks: [{name: t, resources: {memory: 1Gi}, duration: 10m}]}
  - {name: other, user: ben, queue: root.b, submit: 15m, tasks: [{name: t, resources: {memory: 1Gi}, duration: 1m}]}
`;

/** This scenario runs for longer than any test waits. */
export const endless = `version: 1
config: {yarn.scheduler.capacity.root.queues: a, yarn.scheduler.capacity.root.a.capacity: 100}
nodes: [{name: n, count: 50, resources: {memory: 64Gi, vcores: 64}}]
apps:
  - {name: long, count: 50, user: ana, queue: a, tasks: [{name: t, count: 1000000, resources: {memory: 1Gi}, duration: 1s}]}
`;
