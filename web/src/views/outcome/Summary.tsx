import type { ReactNode } from "react";
import type { Run } from "../../state/workspace";
import { counted, formatDuration, formatPercent } from "../../text/format";

const schedulerNames = new Map([
  ["capacity", "CapacityScheduler"],
  ["fair", "FairScheduler"],
  ["storm", "Resource Aware Scheduler"],
]);

export function Summary({ run }: { run: Run }) {
  const { summary, scheduler, nodes, apps, topologies = [], digest } = run.report;
  const isStorm = scheduler === "storm";
  const { memory = 0, ...others } = summary.utilization;
  return (
    <section aria-label="Summary">
      <dl className="summary panel">
        <Figure name="Cluster" note={schedulerNames.get(scheduler) ?? scheduler}>
          {counted(nodes.length, "node")}
        </Figure>
        {isStorm ? (
          <Figure name="Workload" note={`${counted(summary.containers, "worker")} started`}>
            {counted(topologies.length, "topology", "topologies")}
          </Figure>
        ) : (
          <>
            <Figure name="Workload" note={counted(summary.containers, "container")}>
              {counted(apps.length, "app")}
            </Figure>
            <Figure name="Makespan" note={counted(summary.preempted, "preemption")}>
              {formatDuration(summary.makespanMs)}
            </Figure>
          </>
        )}
        <Figure
          name="Wait, p95"
          note={`p50 ${formatDuration(summary.waitMs.p50)}, max ${formatDuration(summary.waitMs.max)}`}
        >
          {formatDuration(summary.waitMs.p95)}
        </Figure>
        <Figure
          name="Memory utilization"
          note={Object.entries(others)
            .map(([resource, share]) => `${resource} ${formatPercent(share)}`)
            .join(", ")}
        >
          {formatPercent(memory)}
        </Figure>
        {!isStorm && (
          <Figure name="Fairness" note="Jain's index; 1 is even">
            {summary.fairness.toFixed(2)}
          </Figure>
        )}
        <Figure name="Digest of decisions" note={`simulated in ${formatDuration(run.wallMs)}`}>
          <code data-testid="digest">{digest}</code>
        </Figure>
      </dl>
    </section>
  );
}

function Figure({ name, note, children }: { name: string; note: string; children: ReactNode }) {
  return (
    <div>
      <dt>{name}</dt>
      <dd className="figure">{children}</dd>
      <dd>{note}</dd>
    </div>
  );
}
