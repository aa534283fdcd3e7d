// The parts of core/report that the page reads. docs/report.md describes them.

/** Amounts by the resource's name; memory is in MiB. */
export type Resources = Record<string, number>;

export interface Report {
  timeMs: number;
  digest: string;
  scheduler: string;
  expectations: Expectation[];
  summary: Summary;
  queues: Queue[];
  apps: App[];
  nodes: ClusterNode[];
  /** Under Storm, in place of queues and apps. */
  topologies?: Topology[];
  findings: Finding[];
}

export interface Expectation {
  passed: boolean;
  message: string;
  file: string;
  line: number;
}

export interface Summary {
  containers: number;
  preempted: number;
  makespanMs: number;
  utilization: Record<string, number>;
  waitMs: Waits;
  fairness: number;
}

export interface Waits {
  p50: number;
  p95: number;
  max: number;
}

export interface Partition {
  guaranteed: Resources;
  max: Resources;
  used: Resources;
  pending: Resources;
  peakUsed: Resources;
}

export interface Queue extends Partition {
  path: string;
  partitions?: Record<string, Partition>;
  apps: number;
  waitMs: Waits;
}

export type AppState = "rejected" | "accepted" | "running" | "finished" | "failed" | "killed";

export interface App {
  name: string;
  user: string;
  queue: string;
  state: AppState;
  submitMs: number;
  waitMs: number;
  waitByCause?: Record<string, number>;
  running: number;
  pending: number;
  preempted: number;
  reason?: Reason;
}

export interface Reason {
  code: string;
  message: string;
}

export interface ClusterNode {
  name: string;
  rack: string;
  capacity: Resources;
  used: Resources;
  slots?: number;
  blacklisted?: boolean;
}

export interface Topology {
  name: string;
  user: string;
  priority: number;
  state: AppState;
  status: string;
  reason?: Reason;
  executors: number;
  pending: number;
  evictedBy?: string[];
  evicted?: string[];
  workers: StormWorker[];
}

export interface StormWorker {
  node: string;
  port: number;
  executors: { component: string }[];
}

/** The file is empty, and the line zero, where no one place is to blame. */
export interface Finding {
  severity: "error" | "warning";
  code: string;
  file: string;
  line: number;
  message: string;
}

/** Bucket i starts at startMs + i × stepMs. */
export interface Series {
  startMs: number;
  stepMs: number;
  queues: QueueSeries[];
}

export interface QueueSeries {
  path: string;
  used: number[];
  pending: number[];
  guaranteed: number[];
  max: number[];
}
