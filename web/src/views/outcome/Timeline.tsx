import { showEnd, showMoment, useViewpoint, zoomTo } from "../../state/viewpoint";
import type { Run } from "../../state/workspace";
import { formatMoment, grainOf } from "../../text/format";

/** Chooses the moment that the views show. */
export function Timeline({ run }: { run: Run }) {
  const momentMs = useViewpoint((viewpoint) => viewpoint.momentMs);
  const zoom = useViewpoint((viewpoint) => viewpoint.zoom);
  const [fromMs, toMs] = zoom ?? [0, run.report.timeMs];
  const grain = grainOf(toMs - fromMs);
  const lastStop = Math.ceil(toMs / grain) * grain;
  const shown = formatMoment(momentMs ?? run.report.timeMs);
  return (
    <div className="timeline">
      <p>
        {momentMs === undefined ? "At the end," : "At"} <strong data-testid="moment">{shown}</strong>
      </p>
      <input
        type="range"
        aria-label="Moment"
        aria-valuetext={shown}
        min={Math.floor(fromMs / grain) * grain}
        max={lastStop}
        step={grain}
        value={momentMs ?? lastStop}
        onChange={({ target }) => showMoment(run, target.valueAsNumber)}
      />
      <button type="button" disabled={!zoom} onClick={() => zoomTo()}>
        Zoom out
      </button>
      <button type="button" disabled={momentMs === undefined} onClick={showEnd}>
        Go to end
      </button>
    </div>
  );
}
