// A queue's use, arranged for drawing.
import type { Partition, Queue, Series } from "../../core/report";

export interface Standing {
  used: number;
  pending: number;
  guaranteed: number;
  max: number;
}

export function partitionOf(queue: Queue, label: string): Partition | undefined {
  return label ? queue.partitions?.[label] : queue;
}

/** A queue that does not exist at that moment has nothing. */
export function standingIn(queue: Queue | undefined, resource: string, label: string): Standing {
  const partition = queue && partitionOf(queue, label);
  const read = (key: keyof Standing) => partition?.[key][resource] ?? 0;
  return { used: read("used"), pending: read("pending"), guaranteed: read("guaranteed"), max: read("max") };
}

export function standingAt({ startMs, stepMs, queues: [queue] }: Series, timeMs: number): Standing {
  const bucket = Math.min(Math.floor((timeMs - startMs) / stepMs), (queue?.used.length ?? 0) - 1);
  const read = (key: keyof Standing) => queue?.[key][bucket] ?? 0;
  return { used: read("used"), pending: read("pending"), guaranteed: read("guaranteed"), max: read("max") };
}

export type Columns = [time: number[], demand: number[], used: number[], max: number[], guaranteed: number[]];

/** Pending is stacked on used. The last bucket is repeated at endMs, so that its step has a width. */
export function columnsOf({ startMs, stepMs, queues: [queue] }: Series, endMs: number): Columns {
  const { used = [], pending = [], max = [], guaranteed = [] } = queue ?? {};
  const closed = (values: number[]) => [...values, values.at(-1) ?? 0];
  return [
    [...used.map((_, i) => startMs + i * stepMs), endMs],
    closed(used.map((amount, i) => amount + (pending[i] ?? 0))),
    closed(used),
    closed(max),
    closed(guaranteed),
  ];
}

/** The top of the scale. Demand is left out, as it can be a thousand times the cluster. */
export function ceilingOf([, , used, max, guaranteed]: Columns, fit: boolean): number {
  return Math.max(...used, ...guaranteed, ...(fit ? [] : max)) || 1;
}
