import { ChevronDown, ChevronRight } from "lucide-react";
import { useMemo } from "react";
import { useShallow } from "zustand/shallow";
import type { Run } from "../../engine/run";
import type { Queue } from "../../generated/report";
import { useTime } from "../../state/time";
import { select, useViewpoint } from "../../state/viewpoint";
import { formatAmount, formatPercent } from "../../text/format";
import { useSize } from "../chart/Canvas";
import { Plot } from "../chart/Chart";
import { highest, limitLayers, valueAt } from "../chart/paint";
import { type Recording, useSeries } from "../chart/useSeries";
import { IconButton, Meter } from "../marks";
import { RowName } from "../Table";
import { figuresOf, partitionOf, type Standing, shortName, standingOf } from "./tree";

interface Props {
  run: Run;
  /** This is the queue as it was at `timeMs`. */
  queue: Queue;
  timeMs: number;
  /** This is the capacity of the cluster, or of the chosen label's nodes. */
  cluster: number;
  hue?: string;
  folded: boolean;
  onFold: () => void;
}

export function QueueCells(props: Props) {
  const { run, queue } = props;
  const [ref, size] = useSize<HTMLDivElement>();
  const recording = useSeries(run, [queue.path], size.width);
  const [layers, top] = useMemo(() => {
    const own = recording?.queues[0];
    if (!own) return [[], 0];
    const layers = limitLayers(recording.buckets, own, run.report.scheduler === "fair");
    return [layers.filter(({ shape }) => shape !== "dot"), highest(own.used, own.guaranteed, own.fairShare)];
  }, [recording, run]);
  return (
    <>
      <Figures {...props} recording={recording} />
      <td className="over-time">
        <Plot ref={ref} size={size} name={`${queue.path} over time`} layers={layers} top={top} />
      </td>
    </>
  );
}

/** Until the replay reaches the cursor, the figures are the means of the bucket at the cursor. */
function useStanding({ run, queue, timeMs }: Props, resource: string, recording?: Recording): Standing {
  const label = useViewpoint((viewpoint) => viewpoint.label);
  return useTime(
    useShallow(({ cursorMs }) => {
      const atMs = Math.min(cursorMs, run.report.timeMs);
      const recorded = recording?.queues[0];
      if (atMs === timeMs || !recording || valueAt(recording.buckets, recorded?.used, atMs) === undefined) {
        return standingOf((key) => partitionOf(queue, label)?.[key]?.[resource]);
      }
      return standingOf((key) => valueAt(recording.buckets, recorded?.[key], atMs));
    }),
  );
}

function Figures({ recording, ...props }: Props & { recording?: Recording }) {
  const { run, queue, cluster, hue, folded, onFold } = props;
  const { path } = queue;
  const resource = useViewpoint((viewpoint) => viewpoint.resource);
  const standing = useStanding(props, resource, recording);
  const { used, demand, guaranteed, max, fairShare } = standing;
  return (
    <>
      <th scope="row" className="queue-name">
        <div className="row" style={{ paddingLeft: 12 * (path.split(".").length - 1) }}>
          {queue.leaf ? (
            <span className="twig" />
          ) : (
            <IconButton
              icon={folded ? ChevronRight : ChevronDown}
              name={`Children of ${path}`}
              aria-expanded={!folded}
              onClick={onFold}
            />
          )}
          {hue && <span className="swatch" style={{ color: `var(--${hue})` }} />}
          <RowName name={shortName(path)} title={path} onClick={() => select({ kind: "queue", name: path })} />
        </div>
        <Meter whole={cluster} bars={{ pending: demand, used }} ticks={{ max, text: guaranteed, fair: fairShare }} />
      </th>
      {figuresOf(run.report.scheduler).map(([key]) => (
        <td key={key} className={standing[key] > 0 ? "number" : "number muted"}>
          {formatAmount(standing[key], resource)}
          <small>{standing[key] > 0 && cluster > 0 ? formatShare(standing[key] / cluster) : "\u00a0"}</small>
        </td>
      ))}
    </>
  );
}

const formatShare = (share: number) => formatPercent(share < 0.1 ? share : Math.round(100 * share) / 100);
