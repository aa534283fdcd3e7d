import "./queues.css";
import { sumBy } from "es-toolkit";
import { useMemo, useState } from "react";
import type { Run } from "../../engine/run";
import { useShownReport } from "../../state/moment";
import { useSelected, useViewpoint } from "../../state/viewpoint";
import { TimeHeading } from "../chart/Track";
import { Key } from "../marks";
import { Search } from "../Search";
import { Table } from "../Table";
import { QueueCells } from "./QueueCells";
import { QueueChart, useCharted } from "./QueueChart";
import { figuresOf, visibleQueues } from "./tree";

export function Queues({ run }: { run: Run }) {
  const report = useShownReport(run);
  const resource = useViewpoint((viewpoint) => viewpoint.resource);
  const label = useViewpoint((viewpoint) => viewpoint.label);
  const selected = useSelected("queue");
  const [search, setSearch] = useState("");
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const { path: charted, stacked } = useCharted(run, selected);
  const queues = useMemo(() => visibleQueues(report.queues, folded, search), [report, folded, search]);
  const cluster = useMemo(() => {
    const labelled = report.nodes.filter((node) => (node.label ?? "") === label);
    return sumBy(labelled, ({ capacity }) => capacity[resource] ?? 0);
  }, [report, resource, label]);
  const isFair = report.scheduler === "fair";
  const rowHeight = run.report.queues.length > 5 ? 46 : 64;
  const figures = figuresOf(report.scheduler);
  const fold = (path: string) => {
    const next = new Set(folded);
    if (!next.delete(path)) next.add(path);
    setFolded(next);
  };
  return (
    <>
      <QueueChart run={run} path={charted} stacked={stacked} />
      <div className="toolbar">
        <Search name="Filter queues" value={search} onChange={setSearch} />
        <small className="aside">Percentages are of the {label ? "label's nodes" : "cluster"}.</small>
        <p className="legend push">
          <Key colour="used-fill">Used</Key>
          <Key colour="pending">Demand</Key>
          <Key colour="text" shape="dash">
            {isFair ? "Minimum" : "Guarantee"}
          </Key>
          {isFair && (
            <Key colour="fair" shape="line">
              Fair share
            </Key>
          )}
          <Key colour="max" shape="line">
            Maximum
          </Key>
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
        nothing="No queue matches."
        key={rowHeight}
      >
        {(queue) => (
          <QueueCells
            run={run}
            queue={queue}
            timeMs={report.timeMs}
            cluster={cluster}
            hue={stacked.includes(queue.path) ? `hue-${stacked.indexOf(queue.path)}` : undefined}
            folded={folded.has(queue.path)}
            onFold={() => fold(queue.path)}
          />
        )}
      </Table>
    </>
  );
}
