import "./queues.css";
import { useMemo, useState } from "react";
import type { Run } from "../../state/workspace";
import { formatCount } from "../../text/format";
import { ResourceSelect } from "../chart/ResourceSelect";
import { VirtualList } from "../VirtualList";
import { QueueRow } from "./QueueRow";

/** A chart for each queue. Only those in view exist, and each asks the core for its own series. */
export function Queues({ run }: { run: Run }) {
  const { queues } = run.report;
  const [search, setSearch] = useState("");
  const [resource, setResource] = useState("memory");
  const [label, setLabel] = useState("");
  const [fit, setFit] = useState(false);
  const labels = Object.keys(queues[0]?.partitions ?? {});
  const shown = useMemo(
    () => queues.filter(({ path }) => path.toLowerCase().includes(search.trim().toLowerCase())),
    [queues, search],
  );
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
        <ResourceSelect run={run} value={resource} onChange={setResource} />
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
      {run.report.timeMs > 0 && <p className="strip">Click a chart to see the apps at that moment; drag to zoom.</p>}
      <VirtualList items={shown} keyOf={({ path }) => path} rowHeight={150} nothing="No queue matches.">
        {(queue) => <QueueRow run={run} queue={queue} resource={resource} label={label} fit={fit} />}
      </VirtualList>
    </section>
  );
}
