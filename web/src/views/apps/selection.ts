// This decides which apps the table lists, and in what order.

import type { Job } from "../../engine/protocol";
import type { App, ReasonCode, Report, Wait } from "../../generated/report";
import { causeName, isRoutine, longestFirst } from "../../text/causes";
import { isWithin } from "../queues/tree";

/** A row describes an app over the whole run. */
export interface Row {
  app: App;
  waits: Wait[];
}

/** At any moment, each app is in one of these groups. "failed" includes rejected and killed apps. */
export const groups = ["waiting", "running", "finished", "failed"] as const;
export type Group = (typeof groups)[number];

export function groupOf({ state, reason }: Job): Group {
  if (state === "finished") return "finished";
  if (state === "running") return reason && !isRoutine(reason.code) ? "waiting" : "running";
  return state === "accepted" ? "waiting" : "failed";
}

/** Reports whether a job ran to its end. A kill by an event counts, because the scenario planned it. */
export const isComplete = ({ state, reason }: Job): boolean =>
  state === "finished" || (state === "killed" && reason?.code !== "lifetime");

/** Reports whether a job never got its first task, so that its wait is not final. */
export function isWaitPartial(job: Job): boolean {
  const isUnstarted = "queue" in job ? job.unstarted : job.startMs === null;
  return job.state === "rejected" || (Boolean(isUnstarted) && !isComplete(job));
}

export const jobsOf = ({ apps, topologies }: Report): Job[] => topologies ?? apps;

/** Returns the cause that held the app back longest. If there is none, it returns the app's final reason. */
function mainCause({ waitByCause, reason }: App): ReasonCode | undefined {
  return longestFirst(waitByCause).find(([code]) => !isRoutine(code))?.[0] ?? reason?.code;
}

export interface Filter {
  search: string;
  queue?: string;
}

/** Every word of the search must occur somewhere in the app's row. */
export function filterRows(rows: Row[], { search, queue }: Filter): Row[] {
  const words = search.toLowerCase().match(/\S+/g) ?? [];
  return rows.filter(({ app }) => {
    if (queue !== undefined && !isWithin(app.queue, queue)) return false;
    if (words.length === 0) return true;
    const code = mainCause(app);
    const text = [app.name, app.user, app.queue, code, code && causeName(code)].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

const { compare: byText } = new Intl.Collator("en", { numeric: true });

const orders = {
  name: (a, b) => byText(a.name, b.name),
  queue: (a, b) => byText(a.queue, b.queue),
  user: (a, b) => byText(a.user, b.user),
  submitted: (a, b) => a.submitMs - b.submitMs,
  wait: (a, b) => a.waitMs - b.waitMs,
  turnaround: (a, b) => Number(isComplete(b)) - Number(isComplete(a)) || a.turnaroundMs - b.turnaroundMs,
} satisfies Record<string, (a: App, b: App) => number>;

export type Column = keyof typeof orders;

export interface Sort {
  column: Column;
  descending: boolean;
}

export function sortRows(rows: Row[], { column, descending }: Sort): Row[] {
  const sign = descending ? -1 : 1;
  return rows.toSorted((a, b) => sign * orders[column](a.app, b.app));
}
