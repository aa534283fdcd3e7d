// These are the details at the cursor and at the current zoom. They need a replay, so views draw from series until they
// arrive.
import { debounce, delay } from "es-toolkit";
import { create } from "zustand";
import { type Run, replay, type Snapshot } from "../engine/run";
import type { Report } from "../generated/report";
import { useNavigation } from "./navigation";
import { reportRunError, useRuns } from "./runs";
import { isZoomed, type Span, useTime } from "./time";

interface Detail {
  /** The result of the latest replay stays visible until the next one is ready. */
  snapshot?: Snapshot & { run: Run };
  /** This counts the replays of a zoomed interval. After each one, the core has finer series. */
  closeUps: number;
}

export const useDetail = create<Detail>(() => ({ closeUps: 0 }));

const { getState: get, setState: set } = useDetail;

export const useSnapshot = (run: Run): Snapshot | undefined =>
  useDetail(({ snapshot }) => (snapshot?.run === run ? snapshot : undefined));

/** Returns the report at the cursor. Until there is one, it returns the run's final report. */
export const useReportAtCursor = (run: Run): Report => useSnapshot(run)?.report ?? run.report;

export function useIsReplaying(run: Run): boolean {
  const timeMs = useSnapshot(run)?.report.timeMs;
  return useTime(({ cursorMs }) => Math.min(cursorMs, run.report.timeMs) !== timeMs);
}

const pauseMs = 60;
let isFollowing = false;

/** A replay is never interrupted. Otherwise a cursor that keeps moving would never get a result. */
async function followCursor(): Promise<void> {
  if (isFollowing) return;
  isFollowing = true;
  for (;;) {
    const { run } = useRuns.getState();
    if (!run) break;
    const timeMs = Math.min(useTime.getState().cursorMs, run.report.timeMs);
    const { selection } = useNavigation.getState();
    const node = selection?.kind === "node" ? selection.name : undefined;
    const known = get().snapshot?.run === run ? get().snapshot : undefined;
    if (known?.report.timeMs === timeMs && (known.node === node || !node)) break;
    try {
      set({ snapshot: { ...(await replay(run, timeMs, node, known?.report)), run } });
    } catch (thrown) {
      reportRunError(run, thrown);
      if (run === useRuns.getState().run) break;
    }
    await delay(pauseMs);
  }
  isFollowing = false;
}

const debounceMs = 250;

async function replayZoomed(run: Run | undefined, span: Span): Promise<void> {
  if (!run || span[0] >= run.report.timeMs) return;
  const request = { view: { closeUp: { fromMs: span[0], toMs: span[1] } } };
  try {
    const isDone = await run.worker.stepUntilDone(request, () => useTime.getState().span === span);
    if (isDone) set({ closeUps: get().closeUps + 1 });
  } catch (thrown) {
    reportRunError(run, thrown);
  }
}

const followZoom = debounce(() => {
  const { run, baseline } = useRuns.getState();
  const time = useTime.getState();
  if (!isZoomed(time)) return;
  for (const each of new Set([run, baseline])) void replayZoomed(each, time.span);
}, debounceMs);

useTime.subscribe(({ cursorMs, span }, before) => {
  if (cursorMs !== before.cursorMs) void followCursor();
  if (span !== before.span) followZoom();
});

useNavigation.subscribe(({ selection }, before) => selection !== before.selection && followCursor());

useRuns.subscribe(({ run, baseline }, before) => {
  if (run === before.run && baseline === before.baseline) return;
  void followCursor();
  followZoom();
});
