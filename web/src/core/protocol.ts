// The parts of core/protocol.go that the page uses. docs/protocol.md describes the exchange.
import type { Finding, Report, Series } from "./report";

export type Request =
  | { load: Input }
  | { step: { work?: number } }
  | { seek: { timeMs: number } }
  | { report: Record<string, never> }
  | { series: SeriesRequest }
  | { examples: Record<string, never> };

/** A response holds either an error or the field that belongs to its request. */
export interface Response extends Partial<Answers> {
  error?: Failure;
}

export interface Answers {
  progress: Progress;
  report: Report;
  series: Series;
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
}

export interface Input extends Options {
  files: EncodedFile[];
  flat: boolean;
  checkpoints: boolean;
}

export interface SeriesRequest {
  resource: string;
  label: string;
  queues: string[];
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
