// The parts of core/report that the page reads. docs/reference/report.md describes them.

/** Amounts by the resource's name; memory is in MiB. */
export type Resources = Record<string, number>;

export interface Report {
  timeMs: number;
  /** The clock time of time 0, in RFC 3339. */
  start?: string;
  digest: string;
  scheduler: string;
  expectations: Expectation[];
  summary: Summary;
  queues: Queue[];
  apps: App[];
  users: User[];
  nodes: ClusterNode[];
  plugins: PluginUse[];
  /** Under Storm, in place of queues and apps. */
  topologies?: Topology[];
  reservations?: Reservation[];
  findings: Finding[];
}

export interface Interval {
  startMs: number;
  endMs: number;
}

export interface Reservation {
  name: string;
  user: string;
  queue: string;
  /** Its own queue, once that has been made. */
  leaf?: string;
  accepted: boolean;
  state: string;
  arrivalMs: number;
  deadlineMs: number;
  recurrenceMs?: number;
  withdrawnMs?: number;
  reason?: Reason;
  full?: Interval;
  allocations: (Interval & { resources: Resources })[];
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
  turnaroundMs: Waits;
  unsubmitted?: number;
  fairness: number;
  nodeHours?: number;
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
  amLimit: Resources;
  fairShare?: Resources;
  steadyFairShare?: Resources;
  meanUsed: Resources;
}

export interface Queue extends Partition {
  path: string;
  leaf: boolean;
  preempted: number;
  partitions?: Record<string, Partition>;
  apps: number;
  waitMs: Waits;
  turnaroundMs: Waits;
}

export type AppState = "rejected" | "accepted" | "running" | "finished" | "failed" | "killed";

/** What an app and a topology have in common. */
export interface Job {
  name: string;
  user: string;
  state: AppState;
  submitMs: number;
  finishMs: number | null;
  waitMs: number;
  turnaroundMs: number;
  pending: number;
  reason?: Reason;
}

export interface App extends Job {
  queue: string;
  waitByCause?: Record<string, number>;
  running: number;
  preempted: number;
}

export interface Reason {
  code: string;
  message: string;
}

export interface User {
  name: string;
  used: Resources;
  guaranteed?: Resources;
}

export interface ClusterNode {
  name: string;
  rack: string;
  label?: string;
  capacity: Resources;
  used: Resources;
  containers: number;
  slots?: number;
  blacklisted?: boolean;
  assigned?: Amounts;
}

export interface Topology extends Job {
  priority: number;
  scheduled: boolean;
  status: string;
  executors: number;
  assigned: Amounts;
  evictedBy?: string[];
  evicted?: string[];
  components: Component[];
  workers: StormWorker[];
}

export interface Amounts {
  cpu: number;
  onHeap: number;
  offHeap: number;
  sharedOnHeap: number;
  sharedOffHeap: number;
  generic?: Resources;
}

export interface Component {
  name: string;
  inputs?: string[];
  executors: number;
  requested: Amounts;
}

export interface StormWorker {
  node: string;
  port: number;
  assigned: Amounts;
  executors: { component: string }[];
}

export interface PluginUse {
  hook: string;
  name: string;
  sha256?: string;
  params?: Record<string, string>;
  calls: number;
  fuel: number;
  lines: number;
  log?: { timeMs: number; level: string; text: string }[];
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
  fairShare?: number[];
  steadyFairShare?: number[];
  preempted?: number[];
}

export interface Timeline {
  busiestMs: number;
  /** Parallel to the final report's apps. */
  waits: Wait[][];
  departed?: string[];
}

export interface Wait {
  fromMs: number;
  toMs: number;
  cause: string;
}

export interface Occupancy {
  stranded: Record<string, Resources>;
  containers: Container[];
}

export interface Container {
  app: string;
  queue: string;
  stage: string;
  am?: boolean;
  reserved?: boolean;
  startMs: number;
  resources: Resources;
}
