// What the core says of a run or of files, beside the report. core/report defines each type.
import type { AppState, Expectation, Reason, Resources } from "./report";

/** The file is empty for a default. */
export interface Setting {
  name: string;
  of?: string;
  value: string;
  file: string;
  line: number;
}

export interface Edit extends Setting {
  /** The setting is not written, so its value is a default or is inherited. */
  unset?: boolean;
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
  inVain?: { message: string };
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
  changes: SettingChange[] | null;
  expectations: Expectation[];
  summary: Changes;
  queues: Changes[] | null;
  gained: number;
  lost: number;
  gainers: AppChange[] | null;
  losers: AppChange[] | null;
}

/** A side is null where it does not have the setting. */
export interface SettingChange {
  name: string;
  a: string | null;
  b: string | null;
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
  /** A time is partial if some of its apps did not run to their end. */
  partialA?: boolean;
  partialB?: boolean;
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
