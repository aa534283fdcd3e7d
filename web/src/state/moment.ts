// These are the details at the cursor and at the current zoom. They need a replay, so views draw from series until they
// arrive.
import { debounce, delay } from "es-toolkit";
import { create } from "zustand";
import { type Moment, type Run, replay } from "../engine/run";
import type { Report } from "../generated/report";
import { reportTrouble, useRuns } from "./runs";
import { isZoomed, type Span, useTime } from "./time";
import { useViewpoint } from "./viewpoint";

interface Detail {
  /** The result of the latest replay stays visible until the next one is ready. */
  moment?: Moment & { run: Run };
  /** This counts the replays of a zoomed interval. After each one, the core has finer series. */
  closeUps: number;
}

export const useDetail = create<Detail>(() => ({ closeUps: 0 }));

const { getState: get, setState: set } = useDetail;

export const useMoment = (run: Run): Moment | undefined =>
  useDetail(({ moment }) => (moment?.run === run ? moment : undefined));

/** Returns the report at the cursor. Until there is one, it returns the run's final report. */
export const useShownReport = (run: Run): Report => useMoment(run)?.report ?? run.report;

export function useIsBehind(run: Run): boolean {
  const timeMs = useMoment(run)?.report.timeMs;
  return useTime(({ cursorMs }) => Math.min(cursorMs, run.report.timeMs) !== timeMs);
}

const restMs = 60;
let following = false;

/** A replay is never interrupted. Otherwise a cursor that keeps moving would never get a result. */
async function followCursor(): Promise<void> {
  if (following) return;
  following = true;
  for (;;) {
    const { run } = useRuns.getState();
    if (!run) break;
    const timeMs = Math.min(useTime.getState().cursorMs, run.report.timeMs);
    const { selection } = useViewpoint.getState();
    const node = selection?.kind === "node" ? selection.name : undefined;
    const known = get().moment?.run === run ? get().moment : undefined;
    if (known?.report.timeMs === timeMs && (known.node === node || !node)) break;
    try {
      set({ moment: { ...(await replay(run, timeMs, node, known?.report)), run } });
    } catch (thrown) {
      reportTrouble(run, thrown);
      if (run === useRuns.getState().run) break;
    }
    await delay(restMs);
  }
  following = false;
}

const settlingMs = 250;

async function closeIn(run: Run | undefined, span: Span): Promise<void> {
  if (!run || span[0] >= run.report.timeMs) return;
  const request = { view: { closeUp: { fromMs: span[0], toMs: span[1] } } };
  try {
    const isDone = await run.channel.finish(request, () => useTime.getState().span === span);
    if (isDone) set({ closeUps: get().closeUps + 1 });
  } catch (thrown) {
    reportTrouble(run, thrown);
  }
}

const followZoom = debounce(() => {
  const { run, baseline } = useRuns.getState();
  const time = useTime.getState();
  if (!isZoomed(time)) return;
  for (const each of new Set([run, baseline])) void closeIn(each, time.span);
}, settlingMs);

useTime.subscribe(({ cursorMs, span }, before) => {
  if (cursorMs !== before.cursorMs) void followCursor();
  if (span !== before.span) followZoom();
});

useViewpoint.subscribe(({ selection }, before) => selection !== before.selection && followCursor());

useRuns.subscribe(({ run, baseline }, before) => {
  if (run === before.run && baseline === before.baseline) return;
  void followCursor();
  followZoom();
});
