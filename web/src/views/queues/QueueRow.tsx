import { memo } from "react";
import type { Queue, Series } from "../../core/report";
import { narrowTo, useShownReport, useViewpoint } from "../../state/viewpoint";
import type { Run } from "../../state/workspace";
import { counted, formatAmount, formatDuration } from "../../text/format";
import { UseChart } from "../chart/UseChart";
import { partitionOf, type Standing, standingAt, standingIn } from "../chart/use";
import { useSeries } from "../chart/useSeries";

interface Props {
  run: Run;
  queue: Queue;
  resource: string;
  label: string;
  fit: boolean;
}

export const QueueRow = memo(function QueueRow({ run, queue, resource, label, fit }: Props) {
  const { path } = queue;
  const series = useSeries(run, path, resource, label);
  const chosen = useViewpoint((viewpoint) => viewpoint.queue === path);
  const peak = partitionOf(queue, label)?.peakUsed[resource] ?? 0;
  const cut = path.lastIndexOf(".") + 1;
  return (
    <div className="queue">
      <div className="queue-head">
        <button
          type="button"
          className="queue-name clip"
          aria-pressed={chosen}
          title={`Show only the apps in ${path}`}
          onClick={() => narrowTo(chosen ? undefined : path)}
        >
          {path.slice(0, cut)}
          <strong>{path.slice(cut)}</strong>
        </button>
        <small>
          {counted(queue.apps, "app")}
          {queue.apps > 0 && ` · p95 wait ${formatDuration(queue.waitMs.p95)}`}
          {peak > 0 && ` · peak ${formatAmount(peak, resource)}`}
        </small>
      </div>
      <Readout run={run} path={path} resource={resource} label={label} series={series} />
      {run.report.timeMs > 0 && (
        <div className="queue-use">
          {series && <UseChart run={run} series={series} resource={resource} fit={fit} name={path} />}
        </div>
      )}
    </div>
  );
});

const keys: [keyof Standing, string][] = [
  ["used", "Used"],
  ["pending", "Pending"],
  ["guaranteed", "Guarantee"],
  ["max", "Maximum"],
];

interface ReadoutProps extends Pick<Props, "run" | "resource" | "label"> {
  path: string;
  series?: Series;
}

/** The chart's legend, with the values under the pointer or else at the moment on show. */
function Readout({ run, path, resource, label, series }: ReadoutProps) {
  const hoverMs = useViewpoint((viewpoint) => viewpoint.hoverMs);
  const queue = useShownReport(run).queues.find((candidate) => candidate.path === path);
  const standing = series && hoverMs !== undefined ? standingAt(series, hoverMs) : standingIn(queue, resource, label);
  return (
    <dl className="readout">
      {keys.map(([key, name]) => (
        <div key={key} data-key={key}>
          <dt>{name}</dt>
          <dd>{formatAmount(standing[key], resource)}</dd>
        </div>
      ))}
    </dl>
  );
}
