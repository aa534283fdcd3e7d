// The parts of core/protocol.go that the page uses. docs/dev/protocol.md describes the exchange.
import type { Allowance, Comparison, Edit, Explanation, Fix, Manifest, Setting } from "./answers";
import type { Finding, Occupancy, Report, Series, Timeline } from "./report";

type Nothing = Record<string, never>;

/** F is the form in which it carries files. */
export interface Request<F = EncodedFile> {
  load?: Input<F>;
  check?: Input<F>;
  draft?: Input<F> & Draft;
  inspect?: F;
  redact?: { files: F[] };
  examples?: Nothing;
  step?: Nothing;
  seek?: { timeMs: number };
  report?: Nothing;
  series?: SeriesRequest;
  view?: { timeline: Nothing } | { occupancy: { node?: string } } | { closeUp: { fromMs: number; toMs: number } };
  explain?: { app: string; at?: string };
  align?: { sides: Input<F>[] };
  compare?: { baseline: Report; alignment?: Alignment };
}

/** A response holds either an error or the fields that belong to its request. An empty list is left out. */
export interface Response extends Partial<Answers> {
  error?: Failure;
}

export interface Answers {
  progress: Progress;
  report: Report;
  series: Series;
  timeline: Timeline;
  occupancy: Occupancy;
  explanation: Explanation;
  comparison: Comparison;
  alignment: Alignment;
  findings: Finding[];
  queues: Allowance[];
  settings: Setting[];
  files: EncodedFile[];
  manifest: Manifest;
  examples: Example[];
}

export interface EncodedFile {
  name: string;
  /** Base64. */
  data: string;
}

export interface Options {
  until?: string;
  nodes?: number;
  nodeSize?: string;
  /** True unless it is given: a browser does not tell a file's folder. */
  flat?: boolean;
}

export interface Input<F> extends Options {
  files: F[];
  checkpoints?: boolean;
  traceQueues?: string[];
}

/** What two runs need in order to differ only in what was changed. The page hands the rest back as it came. */
export interface Alignment {
  traceQueues?: string[];
}

export type Draft = { queue: string } | { edits: Edit[] } | { fix: Fix } | { load: number };

export interface SeriesRequest {
  resource: string;
  label: string;
  queues: string[];
  buckets: number;
  fromMs: number;
  toMs: number;
}

export interface Progress {
  done: boolean;
  fraction: number;
  timeMs: number;
  containers: number;
  heartbeats: number;
  skipped: number;
}

export interface Example {
  name: string;
  story: string;
  files: EncodedFile[];
}

export interface Failure {
  kind: "unreadable" | "refused" | "policy-failed" | "bad-request" | "internal";
  findings: Finding[];
  /** Files that a scenario names and that were not sent. */
  missing?: string[];
}
