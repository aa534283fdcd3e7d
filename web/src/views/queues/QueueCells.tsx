import { ChevronDown, ChevronRight } from "lucide-react";
import { useMemo } from "react";
import { useShallow } from "zustand/shallow";
import type { Run } from "../../engine/run";
import type { Queue } from "../../generated/report";
import { select, useNavigation } from "../../state/navigation";
import { useTime } from "../../state/time";
import { formatAmount, formatPercent } from "../../text/format";
import { useSize } from "../chart/Canvas";
import { Plot } from "../chart/Chart";
import { highest, limitLayers, valueAt } from "../chart/paint";
import { type ChartSeries, useSeries } from "../chart/useSeries";
import { IconButton, Meter } from "../indicators";
import { RowName } from "../Table";
import { amountsOf, figuresOf, partitionOf, type QueueAmounts, shortName } from "./tree";

interface Props {
  run: Run;
  /** This is the queue as it was at `timeMs`. */
  queue: Queue;
  timeMs: number;
  /** This is the capacity of the cluster, or of the chosen label's nodes. */
  cluster: number;
  hue?: string;
  collapsed: boolean;
  onToggle: () => void;
}

export function QueueCells(props: Props) {
  const { run, queue } = props;
  const [ref, size] = useSize<HTMLDivElement>();
  const series = useSeries(run, [queue.path], size.width);
  const [layers, top] = useMemo(() => {
    const own = series?.queues[0];
    if (!own) return [[], 0];
    const layers = limitLayers(series.buckets, own, run.report.scheduler === "fair");
    return [layers.filter(({ shape }) => shape !== "dot"), highest(own.used, own.guaranteed, own.fairShare)];
  }, [series, run]);
  return (
    <>
      <Figures {...props} series={series} />
      <td className="over-time">
        <Plot ref={ref} size={size} name={`${queue.path} over time`} layers={layers} top={top} />
      </td>
    </>
  );
}

/** Until the replay reaches the cursor, the figures are the means of the bucket at the cursor. */
function useAmounts({ run, queue, timeMs }: Props, resource: string, series?: ChartSeries): QueueAmounts {
  const label = useNavigation((navigation) => navigation.label);
  return useTime(
    useShallow(({ cursorMs }) => {
      const atMs = Math.min(cursorMs, run.report.timeMs);
      const recorded = series?.queues[0];
      if (atMs === timeMs || !series || valueAt(series.buckets, recorded?.used, atMs) === undefined) {
        return amountsOf((key) => partitionOf(queue, label)?.[key]?.[resource]);
      }
      return amountsOf((key) => valueAt(series.buckets, recorded?.[key], atMs));
    }),
  );
}

function Figures({ series, ...props }: Props & { series?: ChartSeries }) {
  const { run, queue, cluster, hue, collapsed, onToggle } = props;
  const { path } = queue;
  const resource = useNavigation((navigation) => navigation.resource);
  const amounts = useAmounts(props, resource, series);
  const { used, demand, guaranteed, max, fairShare } = amounts;
  return (
    <>
      <th scope="row" className="queue-name">
        <div className="row" style={{ paddingLeft: 12 * (path.split(".").length - 1) }}>
          {queue.leaf ? (
            <span className="leaf-indent" />
          ) : (
            <IconButton
              icon={collapsed ? ChevronRight : ChevronDown}
              name={`Children of ${path}`}
              aria-expanded={!collapsed}
              onClick={onToggle}
            />
          )}
          {hue && <span className="swatch" style={{ color: `var(--${hue})` }} />}
          <RowName name={shortName(path)} title={path} onClick={() => select({ kind: "queue", name: path })} />
        </div>
        <Meter whole={cluster} bars={{ pending: demand, used }} ticks={{ max, text: guaranteed, fair: fairShare }} />
      </th>
      {figuresOf(run.report.scheduler).map(([key]) => (
        <td key={key} className={amounts[key] > 0 ? "number" : "number muted"}>
          {formatAmount(amounts[key], resource)}
          <small>{amounts[key] > 0 && cluster > 0 ? formatShare(amounts[key] / cluster) : "\u00a0"}</small>
        </td>
      ))}
    </>
  );
}

const formatShare = (share: number) => formatPercent(share < 0.1 ? share : Math.round(100 * share) / 100);
