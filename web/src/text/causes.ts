import type { App } from "../core/report";

const names = new Map([
  ["queue-am-limit", "Queue's AM limit"],
  ["user-am-limit", "User's AM limit"],
  ["max-running-apps", "Running-app limit"],
  ["user-limit", "User limit"],
  ["queue-max", "Queue's maximum"],
  ["cluster-full", "Cluster full"],
  ["no-node-fits", "No node fits"],
  ["locality-delay", "Locality delay"],
  ["next-heartbeat", "Next heartbeat"],
  ["am-starting", "AM starting"],
  ["above-max-allocation", "Above maximum allocation"],
  ["unknown-queue", "Unknown queue"],
  ["queue-stopped", "Queue stopped"],
  ["acl", "ACL"],
  ["label", "Node label"],
  ["max-applications", "Application limit"],
  ["placement-rule", "Placement rule"],
  ["lifetime", "Lifetime"],
  ["am-lost", "AM lost"],
  ["killed", "Killed"],
  ["cpu", "Not enough CPU"],
  ["memory", "Not enough memory"],
  ["generic-resource", "Not enough of a resource"],
  ["slots", "No free slot"],
  ["heap", "Worker's heap too small"],
  ["search-limit", "Search limit"],
  ["constraint", "Constraint"],
  ["isolation", "No node to itself"],
  ["no-spout", "No spout"],
  ["strategy", "Strategy"],
  ["max-executors", "Executor limit"],
  ["next-round", "Next scheduling round"],
]);

/** The core may add codes, and those stand for themselves. */
export function causeName(code: string): string {
  return names.get(code) ?? code;
}

/** The parts of an app's wait, the longest first. */
export function causesOf(app: App): [code: string, ms: number][] {
  return Object.entries(app.waitByCause ?? {}).sort(([, a], [, b]) => b - a);
}
