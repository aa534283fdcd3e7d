// This prints a scenario of 5,000 nodes and 1,000 leaf queues, for the benchmark.
const upTo = (count: number, prefix: string) => Array.from({ length: count }, (_, i) => `${prefix}${i}`);

const [divisions, teams] = [upTo(40, "d"), upTo(25, "t")];
const leaves = divisions.flatMap((division) => teams.map((team) => `root.${division}.${team}`));
const settings = [
  ["root.queues", divisions],
  ...divisions.flatMap((division) => [
    [`root.${division}.queues`, teams],
    [`root.${division}.capacity`, 2.5],
  ]),
  ...leaves.flatMap((leaf) => [
    [`${leaf}.capacity`, 4],
    [`${leaf}.user-limit-factor`, 2],
  ]),
];

console.log(
  JSON.stringify({
    version: 1,
    config: Object.fromEntries(settings.map(([name, value]) => [`yarn.scheduler.capacity.${name}`, value])),
    nodes: upTo(125, "r").map((name) => ({
      name,
      count: 40,
      rack: `/${name}`,
      resources: { memory: "32Gi", vcores: 16 },
    })),
    apps: leaves.map((queue, i) => ({
      name: `job${i}`,
      user: `user${i % 200}`,
      queue,
      submit: `${(i * 37) % 900}s`,
      count: 3,
      every: "10m",
      tasks: [{ count: 10 + (i % 50), resources: { memory: "4Gi" }, duration: `${5 + (i % 11)}m` }],
    })),
  }),
);
