import "./queues.css";
import { sumBy } from "es-toolkit";
import { useMemo, useState } from "react";
import type { Run } from "../../engine/run";
import { useNavigation, useSelected } from "../../state/navigation";
import { useReportAtCursor } from "../../state/snapshot";
import { TimeHeading } from "../chart/Track";
import { LegendItem } from "../indicators";
import { Search } from "../Search";
import { Table } from "../Table";
import { QueueCells } from "./QueueCells";
import { QueueChart, useCharted } from "./QueueChart";
import { figuresOf, visibleQueues } from "./tree";

export function Queues({ run }: { run: Run }) {
  const report = useReportAtCursor(run);
  const resource = useNavigation((navigation) => navigation.resource);
  const label = useNavigation((navigation) => navigation.label);
  const selected = useSelected("queue");
  const [search, setSearch] = useState("");
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(new Set());
  const { path: charted, stacked } = useCharted(run, selected);
  const queues = useMemo(() => visibleQueues(report.queues, collapsed, search), [report, collapsed, search]);
  const cluster = useMemo(() => {
    const labelled = report.nodes.filter((node) => (node.label ?? "") === label);
    return sumBy(labelled, ({ capacity }) => capacity[resource] ?? 0);
  }, [report, resource, label]);
  const isFair = report.scheduler === "fair";
  const rowHeight = run.report.queues.length > 5 ? 46 : 64;
  const figures = figuresOf(report.scheduler);
  const toggle = (path: string) => {
    const next = new Set(collapsed);
    if (!next.delete(path)) next.add(path);
    setCollapsed(next);
  };
  return (
    <>
      <QueueChart run={run} path={charted} stacked={stacked} />
      <div className="toolbar">
        <Search name="Filter queues" value={search} onChange={setSearch} />
        <small className="hint">Percentages are of the {label ? "label's nodes" : "cluster"}.</small>
        <p className="legend push">
          <LegendItem colour="used-fill">Used</LegendItem>
          <LegendItem colour="pending">Demand</LegendItem>
          <LegendItem colour="text" shape="dash">
            {isFair ? "Minimum" : "Guarantee"}
          </LegendItem>
          {isFair && (
            <LegendItem colour="fair" shape="line">
              Fair share
            </LegendItem>
          )}
          <LegendItem colour="max" shape="line">
            Maximum
          </LegendItem>
        </p>
      </div>
      <Table
        name="Queues"
        columns={`clamp(130px, 18cqw, 240px) repeat(${figures.length}, 68px) minmax(110px, 1fr)`}
        head={
          <>
            <th scope="col">Queue</th>
            {figures.map(([key, name]) => (
              <th key={key} scope="col" className="number">
                {name}
              </th>
            ))}
            <TimeHeading name="Use over time" />
          </>
        }
        items={queues}
        keyOf={({ path }) => path}
        rowHeight={rowHeight}
        selected={selected}
        emptyText="No queue matches."
        key={rowHeight}
      >
        {(queue) => (
          <QueueCells
            run={run}
            queue={queue}
            timeMs={report.timeMs}
            cluster={cluster}
            hue={stacked.includes(queue.path) ? `hue-${stacked.indexOf(queue.path)}` : undefined}
            collapsed={collapsed.has(queue.path)}
            onToggle={() => toggle(queue.path)}
          />
        )}
      </Table>
    </>
  );
}
