import "./storm.css";
import { useMemo, useState } from "react";
import type { Topology } from "../../core/report";
import { useShownReport } from "../../state/viewpoint";
import type { Run } from "../../state/workspace";
import { counted, formatMoment } from "../../text/format";
import { StateBadge, Why } from "../badges";
import { ResourceSelect } from "../chart/ResourceSelect";
import { UseChart } from "../chart/UseChart";
import { useSeries } from "../chart/useSeries";
import { VirtualList } from "../VirtualList";
import { hueOf } from "./placement";

/** Every topology of the run, as it stands at the moment on show. */
export function Topologies({ run }: { run: Run }) {
  const [resource, setResource] = useState("memory");
  const shown = useShownReport(run);
  return (
    <section className="pane panel" aria-label="Topologies">
      <div className="toolbar spread">
        <h2>
          Topologies <small>at {formatMoment(shown.timeMs)}</small>
        </h2>
        <ResourceSelect run={run} value={resource} onChange={setResource} />
      </div>
      <p className="strip legend">
        <span data-key="used">Assigned</span>
        <span data-key="pending">Pending</span>
        <span data-key="guaranteed">Requested</span>
        Click a chart to see that moment.
      </p>
      <VirtualList
        items={run.report.topologies ?? []}
        keyOf={({ name }, index) => `${index} ${name}`}
        rowHeight={160}
        nothing="No topology was submitted. Add a scenario that lists topologies."
      >
        {({ name, user, priority, state }, index) => (
          <div className="topology">
            <div className="topology-head">
              <h3 data-hue={hueOf(index)}>{name}</h3>
              <small>
                {user} · priority {priority}
              </small>
            </div>
            <Standing topology={shown.topologies?.[index]} />
            {state !== "rejected" && run.report.timeMs > 0 && (
              <Chart run={run} name={name} index={index} resource={resource} />
            )}
          </div>
        )}
      </VirtualList>
    </section>
  );
}

function Standing({ topology }: { topology?: Topology }) {
  if (!topology) return <small>Not yet submitted</small>;
  const { state, status, reason, executors, pending, workers, evictedBy, evicted } = topology;
  const facts = [
    workers.length > 0
      ? `${counted(executors - pending, "executor")} in ${counted(workers.length, "worker")}`
      : "no workers",
    pending > 0 && `${counted(pending, "executor")} pending`,
    evictedBy && `was evicted by ${evictedBy.join(", ")}`,
    evicted && `evicted ${evicted.join(", ")}`,
  ];
  return (
    <>
      <p>
        <StateBadge state={state} /> {facts.filter(Boolean).join(" · ")}
      </p>
      {reason && <Why reason={reason} />}
      {status && <small>Status: {status}</small>}
    </>
  );
}

function Chart({ run, name, index, resource }: { run: Run; name: string; index: number; resource: string }) {
  const all = useSeries(run, name, resource, "");
  // A name may be used again once its topology is killed, and the core then gives a track for each.
  const earlier = run.report.topologies?.slice(0, index).filter((other) => other.name === name).length;
  const series = useMemo(() => all && { ...all, queues: all.queues.slice(earlier) }, [all, earlier]);
  return (
    <div className="topology-chart">
      {series && <UseChart fit run={run} series={series} resource={resource} name={name} />}
    </div>
  );
}
