import "./queues.css";
import { useVirtualizer } from "@tanstack/react-virtual";
import { useMemo, useRef, useState } from "react";
import type { Run } from "../../state/workspace";
import { formatCount } from "../../text/format";
import { QueueRow } from "./QueueRow";

const rowHeight = 150;

/** A chart for each queue. Only those in view exist, and each asks the core for its own series. */
export function Queues({ run }: { run: Run }) {
  const { queues, summary } = run.report;
  const [search, setSearch] = useState("");
  const [resource, setResource] = useState("memory");
  const [label, setLabel] = useState("");
  const [fit, setFit] = useState(false);
  const labels = Object.keys(queues[0]?.partitions ?? {});
  const shown = useMemo(
    () => queues.filter(({ path }) => path.toLowerCase().includes(search.trim().toLowerCase())),
    [queues, search],
  );
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: shown.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 2,
  });
  return (
    <section className="pane panel" aria-label="Queues">
      <div className="toolbar">
        <h2>
          Queues <small>{formatCount(shown.length)}</small>
        </h2>
        <input
          type="search"
          aria-label="Filter queues"
          placeholder="Filter queues"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <select aria-label="Resource" value={resource} onChange={({ target }) => setResource(target.value)}>
          {Object.keys(summary.utilization).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        {labels.length > 0 && (
          <select aria-label="Node label" value={label} onChange={({ target }) => setLabel(target.value)}>
            <option value="">no label</option>
            {labels.map((name) => (
              <option key={name} value={name}>
                label {name}
              </option>
            ))}
          </select>
        )}
        <label className="field" title="Scale each chart to its use and guarantee, and not to its maximum">
          <input type="checkbox" checked={fit} onChange={({ target }) => setFit(target.checked)} />
          Fit to use
        </label>
      </div>
      <p className="strip">Click a chart to see the apps at that moment. Drag across it to zoom.</p>
      <div className="scroller" ref={scroller}>
        {shown.length === 0 && <p className="nothing">No queue matches.</p>}
        <ul className="virtual" style={{ height: rows.getTotalSize() }}>
          {rows.getVirtualItems().map(({ index, start }) => {
            const queue = shown[index];
            return (
              queue && (
                <li key={queue.path} className="queue" style={{ top: start, height: rowHeight }}>
                  <QueueRow run={run} queue={queue} resource={resource} label={label} fit={fit} />
                </li>
              )
            );
          })}
        </ul>
      </div>
    </section>
  );
}
