// Where the user is looking within a finished run. Every view shares it.
import { create } from "zustand";
import type { Failure } from "../core/protocol";
import type { Report } from "../core/report";
import { asFailure } from "../engine/failure";
import { type Run, useWorkspace } from "./workspace";

export type Span = [fromMs: number, toMs: number];

interface Viewpoint {
  /** The chosen moment. Without one, the views show the run's end. */
  momentMs?: number;
  /** The latest replay's report, which stays on show until the next is ready. */
  replayed?: Report;
  replaying?: boolean;
  hoverMs?: number;
  zoom?: Span;
  /** The queue to whose apps the table is narrowed. */
  queue?: string;
  /** A request that failed after the run had finished. */
  trouble?: Failure;
}

export const useViewpoint = create<Viewpoint>(() => ({}));

const { getState: get, setState: set } = useViewpoint;

useWorkspace.subscribe((now, before) => {
  if (now.outcome.status !== before.outcome.status) set({}, true);
});

export const hover = (hoverMs?: number) => set({ hoverMs });
export const zoomTo = (zoom?: Span) => set({ zoom });
export const narrowTo = (queue?: string) => set({ queue });

function isOnShow(run: Run): boolean {
  const { outcome } = useWorkspace.getState();
  return outcome.status === "done" && outcome.run === run;
}

export function reportTrouble(run: Run, thrown: unknown): void {
  if (isOnShow(run)) set({ trouble: asFailure(thrown) });
}

export function showEnd(): void {
  set({ momentMs: undefined, replayed: undefined, replaying: false });
}

export async function showMoment(run: Run, momentMs: number): Promise<void> {
  if (momentMs >= run.report.timeMs) return showEnd();
  set({ momentMs, replaying: true });
  try {
    const replayed = await run.engine.reportAt(momentMs);
    if (replayed && get().momentMs === momentMs) set({ replayed, replaying: false });
  } catch (thrown) {
    if (isOnShow(run)) showEnd();
    reportTrouble(run, thrown);
  }
}

/** The report of the moment on show. */
export function useShownReport(run: Run): Report {
  return useViewpoint((viewpoint) => viewpoint.replayed) ?? run.report;
}
