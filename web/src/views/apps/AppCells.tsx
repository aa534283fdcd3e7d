import { memo, useCallback } from "react";
import type { Job } from "../../engine/protocol";
import { select } from "../../state/navigation";
import { colour } from "../../state/theme";
import { useTime } from "../../state/time";
import { causeColour, causeName, isRoutine, longestFirst } from "../../text/causes";
import { formatDate, formatDuration, formatMoment } from "../../text/format";
import { partialMark } from "../../text/metrics";
import { Canvas, type Context2D, type Size, useSize } from "../chart/Canvas";
import { fractionOf } from "../chart/paint";
import { Track } from "../chart/Track";
import { Cause, StateBadge } from "../indicators";
import { RowName } from "../Table";
import { isComplete, isWaitPartial, type Row } from "./selection";

/** Opens a job's explanation. If the job is held back at the cursor, it explains that moment. */
export function explainJob(name: string, now?: Job): void {
  const isHeld = now?.reason && now.pending > 0 && !isRoutine(now.reason.code);
  select({ kind: "job", name, atMs: isHeld ? useTime.getState().cursorMs : undefined });
}

export function StateAtCursor({ now }: { now?: Job }) {
  return (
    <td className="row">
      <StateBadge state={now?.state} />
      {now?.reason && !isRoutine(now.reason.code) && (
        <button
          type="button"
          className="link clip"
          title={now.reason.message}
          onClick={() => explainJob(now.name, now)}
        >
          <Cause code={now.reason.code} />
        </button>
      )}
    </td>
  );
}

export function AppCells({ row, now, endMs, start }: { row: Row; now?: Job; endMs: number; start?: string }) {
  const { app } = row;
  return (
    <>
      <th scope="row">
        <RowName name={app.name} onClick={() => explainJob(app.name, now)} />
      </th>
      <td className="clip muted" title={app.queue}>
        {app.queue.replace(/^root\./, "")}
      </td>
      <td className="clip muted optional">{app.user}</td>
      <StateAtCursor now={now} />
      <td className="number muted optional">
        {start ? formatDate(start, app.submitMs) : formatDuration(app.submitMs)}
      </td>
      <td className="number">
        {app.state !== "rejected" && formatDuration(app.waitMs) + partialMark(isWaitPartial(app))}
      </td>
      <td className="number">
        {app.state !== "rejected" && formatDuration(app.turnaroundMs) + partialMark(!isComplete(app))}
      </td>
      <AppTimeline row={row} endMs={endMs} />
    </>
  );
}

/** Draws an app from its submission to its end. The wait is coloured by cause. */
const AppTimeline = memo(function AppTimeline({ row: { app, waits }, endMs }: { row: Row; endMs: number }) {
  const [ref, size] = useSize<HTMLDivElement>();
  const span = useTime((time) => time.span);
  const draw = useCallback(
    (ctx: Context2D, { width, height }: Size) => {
      const bar = (fromMs: number, toMs: number, colourName: string, minimum = 1) => {
        const x = width * fractionOf(span, fromMs);
        ctx.fillStyle = colour(colourName);
        ctx.fillRect(
          x >= width - minimum && x <= width ? width - minimum : x,
          height / 2 - 6,
          Math.max(minimum, width * fractionOf(span, toMs) - x),
          12,
        );
      };
      const lastMs = app.finishMs ?? (app.state === "rejected" ? app.submitMs : endMs);
      bar(app.submitMs, lastMs, "running", 2);
      for (const { fromMs, toMs, cause } of waits) bar(fromMs, toMs, causeColour(cause));
      if (["rejected", "failed", "killed"].includes(app.state)) bar(lastMs, lastMs, "bad", 4);
    },
    [app, waits, span, endMs],
  );
  const causes = longestFirst(app.waitByCause).map(([code, ms]) => `, ${causeName(code)} ${formatDuration(ms)}`);
  const pick = (atMs: number) => {
    const isWaiting = waits.some(({ fromMs, toMs }) => fromMs <= atMs && atMs < toMs);
    select({ kind: "job", name: app.name, atMs: isWaiting ? atMs : undefined });
  };
  return (
    <td className="over-time">
      <Track ref={ref} name={`Submitted at ${formatMoment(app.submitMs)}${causes.join("")}`} onPick={pick}>
        <Canvas size={size} draw={draw} />
      </Track>
    </td>
  );
});
