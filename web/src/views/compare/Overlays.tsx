import { useMemo, useState } from "react";
import type { Run } from "../../engine/run";
import type { Changes, Comparison, Report } from "../../generated/report";
import { counted } from "../../text/format";
import { metrics, partialMark } from "../../text/metrics";
import { useSize } from "../chart/Canvas";
import { Chart } from "../chart/Chart";
import { highest, type Layer } from "../chart/paint";
import { useSeries } from "../chart/useSeries";
import { Delta } from "../Delta";

const pathsIn = ({ queues, topologies }: Report): string[] =>
  topologies?.map(({ name }) => name) ?? queues.map(({ path }) => path);

const pageSize = 8;

interface Props {
  run: Run;
  baseline: Run;
  comparison: Comparison;
}

/** Shows both runs in one chart for each queue or topology. Those whose turnaround changes most come first. */
export function Overlays({ run, baseline, comparison }: Props) {
  const [limit, setLimit] = useState(pageSize);
  const rows = useMemo(() => {
    const changes = new Map(comparison.queues?.map((queue) => [queue.name, queue]));
    const [before, after] = [new Set(pathsIn(baseline.report)), new Set(pathsIn(run.report))];
    const shift = (path: string) =>
      path === "root" ? Number.MAX_VALUE : Math.abs(changes.get(path)?.metrics.turnaroundP95?.delta ?? 0);
    return [...new Set([...after, ...before])]
      .sort((a, b) => shift(b) - shift(a))
      .map((path) => ({ path, changes: changes.get(path), before: before.has(path), after: after.has(path) }));
  }, [run, baseline, comparison]);
  return (
    <div className="overlays">
      {rows.slice(0, limit).map((row) => (
        <Overlay key={row.path} run={run} baseline={baseline} {...row} />
      ))}
      {rows.length > limit && (
        <button type="button" onClick={() => setLimit(limit + pageSize)}>
          {counted(rows.length - limit, "more chart")}
        </button>
      )}
    </div>
  );
}

interface OverlayProps extends Omit<Props, "comparison"> {
  path: string;
  changes?: Changes;
  /** These say whether each run has the queue or topology. */
  before: boolean;
  after: boolean;
}

function Overlay({ run, baseline, path, changes, before, after }: OverlayProps) {
  const [ref, size] = useSize<HTMLDivElement>();
  const a = useSeries(baseline, before ? [path] : [], size.width);
  const b = useSeries(run, after ? [path] : [], size.width);
  const layers = useMemo(() => {
    const layer = (name: string, colour: string, shape: Layer["shape"], series: typeof a): Layer[] =>
      series ? [{ name, colour, shape, buckets: series.buckets, values: series.queues[0]?.used ?? [] }] : [];
    return [...layer("This run", "used-fill", "area", b), ...layer("Baseline", "max", "line", a)];
  }, [a, b]);
  const top = useMemo(() => highest(...layers.map(({ values }) => values)), [layers]);
  return (
    <div>
      <Chart ref={ref} size={size} title={path} name={`Use of ${path} in both runs`} layers={layers} top={top} />
      <p className="legend">
        {[metrics.waitP95, metrics.turnaroundP95, metrics.makespan, metrics.preempted].map((metric) => {
          const change = changes && metric.of(changes);
          return (
            change &&
            change.a + change.b > 0 && (
              <span key={metric.name}>
                {metric.name} <strong>{metric.format(change.b) + partialMark(change.partialB)}</strong>{" "}
                <Delta metric={metric} changes={changes} />
              </span>
            )
          );
        })}
      </p>
    </div>
  );
}
