import type { StormWorker, Topology } from "../../core/report";

/** Which of the style sheet's hues marks the topology at this place in the report. */
export const hueOf = (index: number): number => index % 6;

export interface Placed extends StormWorker {
  topology: string;
  hue: number;
}

/** The report lists workers by topology; this lists them by node, in order of port. */
export function workersByNode(topologies: Topology[]): Map<string, Placed[]> {
  const placed = topologies.flatMap(({ name, workers }, index) =>
    workers.map((worker) => ({ ...worker, topology: name, hue: hueOf(index) })),
  );
  const byNode = new Map<string, Placed[]>();
  for (const worker of placed.sort((a, b) => a.port - b.port)) {
    byNode.set(worker.node, [...(byNode.get(worker.node) ?? []), worker]);
  }
  return byNode;
}

/** A worker's executors by component: "read, count ×2". */
export function describeExecutors({ executors }: StormWorker): string {
  const counts = new Map<string, number>();
  for (const { component } of executors) counts.set(component, (counts.get(component) ?? 0) + 1);
  return [...counts].map(([name, count]) => (count > 1 ? `${name}\u00a0×${count}` : name)).join(", ");
}
