// This treats the queues as a tree. A report lists them depth first.
import type { Partition, Queue, Report } from "../../generated/report";

export const isWithin = (path: string, ancestor: string): boolean =>
  path === ancestor || path.startsWith(`${ancestor}.`);
/** The CapacityScheduler names a plan's default leaf after the plan's whole path, including its dots. */
const parentOf = (path: string): string =>
  /^(root\..+)\.\1-default$/.exec(path)?.[1] ?? path.slice(0, Math.max(0, path.lastIndexOf(".")));
export const shortName = (path: string): string => path.slice(path.lastIndexOf(".") + 1);
export const queueIn = (report: Report, path?: string): Queue | undefined => report.queues.find((q) => q.path === path);

export function partitionOf(queue: Queue | undefined, label: string): Partition | undefined {
  return label ? queue?.partitions?.[label] : queue;
}

/** A search shows its matches and their ancestors, even under a collapsed queue. */
export function visibleQueues(queues: Queue[], collapsed: ReadonlySet<string>, search: string): Queue[] {
  const wanted = search.trim().toLowerCase();
  const shown = new Set<string>();
  for (const { path } of queues) {
    const parent = parentOf(path);
    if (!wanted && (!parent || (shown.has(parent) && !collapsed.has(parent)))) shown.add(path);
    if (wanted && path.toLowerCase().includes(wanted)) {
      for (let p = path; p; p = parentOf(p)) shown.add(p);
    }
  }
  return queues.filter(({ path }) => shown.has(path));
}

/** Returns the largest children, in their original order. */
export function largestChildren(sizes: Map<string, number>, parent: string, limit: number): string[] {
  const children = [...sizes].filter(([path]) => parentOf(path) === parent);
  const largest = new Set(children.toSorted(([, a], [, b]) => b - a).slice(0, limit));
  return children.filter((child) => largest.has(child)).map(([path]) => path);
}

export interface QueueAmounts {
  used: number;
  demand: number;
  guaranteed: number;
  max: number;
  steadyFairShare: number;
  fairShare: number;
}

type Recorded = Exclude<keyof QueueAmounts, "demand"> | "pending";

export function amountsOf(read: (key: Recorded) => number | undefined): QueueAmounts {
  const amount = (key: Recorded) => read(key) ?? 0;
  return {
    used: amount("used"),
    demand: amount("used") + amount("pending"),
    guaranteed: amount("guaranteed"),
    max: amount("max"),
    steadyFairShare: amount("steadyFairShare"),
    fairShare: amount("fairShare"),
  };
}

/** Lists the figures that a scheduler has for a queue, with their names. */
export function figuresOf(scheduler: string): [key: keyof QueueAmounts, name: string][] {
  const shares: ReturnType<typeof figuresOf> = [
    ["guaranteed", "Minimum"],
    ["steadyFairShare", "Steady"],
    ["fairShare", "Fair share"],
  ];
  return [
    ["used", "Used"],
    ["demand", "Demand"],
    ...(scheduler === "fair" ? shares : [["guaranteed", "Guarantee"] as (typeof shares)[number]]),
    ["max", "Maximum"],
  ];
}
