// What the core says of a run or of files, beside the report. core/report defines each type.
import type { AppState, Reason, Resources } from "./report";

/** The file is empty for a default. */
export interface Setting {
  name: string;
  of?: string;
  value: string;
  file: string;
  line: number;
}

export interface Edit extends Setting {
  to: string;
}

export interface Explanation {
  timeMs: number;
  state: AppState;
  reason: Reason | null;
  arithmetic: string[] | null;
  settings: Setting[] | null;
  plugins?: string[];
  waitMs: number;
  waitByCause: Record<string, number> | null;
  heldByCause: Record<string, number> | null;
  losses: (Reason & { containers: number })[] | null;
  fixes: Fix[] | null;
  trials: number;
  note?: string;
}

export interface Fix {
  message: string;
  scenario: string;
  edits?: Edit[];
}

export interface Comparison {
  summary: Changes;
  queues: Changes[] | null;
  gained: number;
  lost: number;
  gainers: AppChange[] | null;
  losers: AppChange[] | null;
}

export interface Changes {
  name?: string;
  metrics: Record<string, Change | undefined>;
  utilization: Record<string, Change | undefined>;
}

export interface Change {
  a: number;
  b: number;
  delta: number;
}

export interface AppChange {
  name: string;
  message: string;
}

export interface Allowance {
  path: string;
  label?: string;
  oneUser?: Resources;
  ams: number;
  oneUserAms: number;
}

export interface Manifest {
  name: string;
  sha256: string;
  hooks: string[];
  params?: { name: string; default: string; help?: string }[] | null;
}
