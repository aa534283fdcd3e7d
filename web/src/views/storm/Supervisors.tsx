import { useMemo } from "react";
import type { ClusterNode } from "../../core/report";
import { useShownReport } from "../../state/viewpoint";
import type { Run } from "../../state/workspace";
import { counted, formatAmount, formatMoment } from "../../text/format";
import { VirtualList } from "../VirtualList";
import { describeExecutors, type Placed, workersByNode } from "./placement";

/** Storm's nodes with their workers, at the moment on show. */
export function Supervisors({ run }: { run: Run }) {
  const { nodes, topologies, timeMs } = useShownReport(run);
  const workers = useMemo(() => workersByNode(topologies ?? []), [topologies]);
  return (
    <section className="pane panel" aria-label="Workers by node">
      <div className="toolbar spread">
        <h2>
          Workers by node <small>at {formatMoment(timeMs)}</small>
        </h2>
      </div>
      <VirtualList items={nodes} keyOf={({ name }) => name} rowHeight={100} nothing="No node is in the cluster.">
        {(node) => <Supervisor node={node} workers={workers.get(node.name) ?? []} />}
      </VirtualList>
    </section>
  );
}

function Supervisor({ node, workers }: { node: ClusterNode; workers: Placed[] }) {
  const { name, rack, slots = 0, blacklisted, capacity, used } = node;
  return (
    <div className="supervisor">
      <div>
        <h3>{name}</h3>
        <small>
          {rack} · {workers.length} of {counted(slots, "slot")}
          {blacklisted && " · blacklisted"}
        </small>
        <dl className="gauges">
          {Object.entries(capacity)
            .filter(([, total]) => total > 0)
            .map(([resource, total]) => (
              <div key={resource}>
                <dt>{resource}</dt>
                <dd style={{ backgroundSize: `${(100 * (used[resource] ?? 0)) / total}%` }}>
                  {formatAmount(used[resource] ?? 0, resource)} of {formatAmount(total, resource)}
                </dd>
              </div>
            ))}
        </dl>
      </div>
      <ul className="workers" aria-label={`Workers on ${name}`}>
        {workers.map((worker) => (
          <li key={worker.port} data-hue={worker.hue}>
            <strong>{worker.topology}</strong> <small>:{worker.port}</small>
            <p className="message">{describeExecutors(worker)}</p>
          </li>
        ))}
      </ul>
    </div>
  );
}
