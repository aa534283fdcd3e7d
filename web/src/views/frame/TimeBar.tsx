import { Maximize2, Pause, Play, StepBack, StepForward, ZoomIn, ZoomOut } from "lucide-react";
import { useCallback } from "react";
import type { Run } from "../../engine/run";
import { useIsReplaying } from "../../state/snapshot";
import { isZoomed, moveCursor, showAll, step, togglePlay, useTime, zoomBy } from "../../state/time";
import { formatDate, formatDuration, formatMoment, timeStepFor } from "../../text/format";
import { Canvas, type Context2D, type Size, useSize } from "../chart/Canvas";
import { highest, paint, sum } from "../chart/paint";
import { between } from "../chart/Track";
import { useSeries } from "../chart/useSeries";
import { IconButton } from "../indicators";

export function TimeBar({ run }: { run: Run }) {
  const playing = useTime((time) => time.playing);
  const zoomed = useTime(isZoomed);
  return (
    <section className="panel time-bar" aria-label="Time">
      <IconButton icon={StepBack} name="Step back" onClick={() => step(-1)} />
      <IconButton
        icon={playing ? Pause : Play}
        name={playing ? "Pause" : "Play"}
        className="primary icon"
        onClick={togglePlay}
      />
      <IconButton icon={StepForward} name="Step forward" onClick={() => step(1)} />
      <Clock run={run} />
      <Overview run={run} />
      <IconButton icon={ZoomIn} name="Zoom in" onClick={() => zoomBy(0.5)} />
      <IconButton icon={ZoomOut} name="Zoom out" disabled={!zoomed} onClick={() => zoomBy(2)} />
      <IconButton icon={Maximize2} name="Show the whole run" disabled={!zoomed} onClick={showAll} />
    </section>
  );
}

function Clock({ run }: { run: Run }) {
  const { cursorMs, endMs, playing, span } = useTime();
  const isReplaying = useIsReplaying(run);
  const roundToMs = playing ? Math.min(timeStepFor(span[1] - span[0]), 1000) : 1;
  return (
    <p className="clock" aria-busy={isReplaying}>
      <strong data-testid="moment">{formatMoment(cursorMs - (cursorMs % roundToMs))}</strong>
      <small>{isReplaying && !playing ? "replaying…" : `of ${formatDuration(endMs)}`}</small>
      {run.report.start && (
        <small title={`Time 0 is ${run.report.start}`}>{formatDate(run.report.start, cursorMs)}</small>
      )}
    </p>
  );
}

/** Draws the cluster's use over the whole run, under the slider that moves the cursor. */
function Overview({ run }: { run: Run }) {
  const [ref, size] = useSize<HTMLDivElement>();
  const endMs = useTime((time) => time.endMs);
  const paths =
    run.report.topologies?.slice(0, 200).map(({ name }) => name) ??
    run.report.queues.slice(0, 1).map(({ path }) => path);
  const series = useSeries(run, [...new Set(paths)], size.width, [0, endMs]);
  const draw = useCallback(
    (ctx: Context2D, size: Size) => {
      if (!series) return;
      const values = series.queues.reduce<number[]>((total, { used }) => sum(used, total), []);
      paint(ctx, size, [0, endMs], 1.15 * highest(values) || 1, [
        { name: "", colour: "used-fill", shape: "area", buckets: series.buckets, values },
      ]);
    },
    [series, endMs],
  );
  return (
    <div className="overview" ref={ref}>
      <Canvas size={size} draw={draw} />
      <Slider />
    </div>
  );
}

function Slider() {
  const time = useTime();
  const { cursorMs, endMs, span } = time;
  const roundToMs = Math.min(timeStepFor(span[1] - span[0]), 1000);
  return (
    <>
      {isZoomed(time) && <div className="selection" style={between(span[0] / endMs, span[1] / endMs)} />}
      <input
        type="range"
        aria-label="Moment"
        aria-valuetext={formatMoment(cursorMs)}
        max={endMs}
        value={cursorMs}
        onChange={({ target: { valueAsNumber: ms } }) => moveCursor(ms < endMs ? ms - (ms % roundToMs) : ms)}
      />
    </>
  );
}
