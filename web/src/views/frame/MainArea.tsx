import { Pin, PinOff } from "lucide-react";
import { type ComponentType, lazy } from "react";
import type { Run } from "../../engine/run";
import { navigate, useNavigation, type View, viewsOf } from "../../state/navigation";
import { pinBaseline, unpinBaseline, useRuns } from "../../state/runs";
import { useWork } from "../../state/workspace";
import { resourcesOf } from "../../text/format";
import { Apps } from "../apps/Apps";
import { Nodes } from "../nodes/Nodes";
import { PartBoundary } from "../PartBoundary";
import { Queues } from "../queues/Queues";
import { Status } from "./Status";
import { Summary } from "./Summary";
import { TimeBar } from "./TimeBar";

const views: Record<View, [string, ComponentType<{ run: Run }>]> = {
  queues: ["Queues", Queues],
  apps: ["Apps", Apps],
  topologies: ["Topologies", lazy(() => import("../storm/Topologies"))],
  nodes: ["Nodes", Nodes],
  plan: ["Plan", lazy(() => import("../plan/Plan"))],
  compare: ["Compare", lazy(() => import("../compare/Compare"))],
};

export function MainArea() {
  const run = useRuns((runs) => runs.run);
  return (
    <main>
      {run && <Summary run={run} />}
      <Status />
      {run && <Views run={run} />}
      {run && <TimeBar run={run} />}
    </main>
  );
}

function Views({ run }: { run: Run }) {
  const view = useNavigation((navigation) => navigation.view);
  const [name, Shown] = views[view];
  return (
    <section className="panel view" aria-label={name}>
      <div className="toolbar tabs">
        <nav aria-label="Views">
          {viewsOf(run.report).map((each) => (
            <button key={each} type="button" aria-current={each === view} onClick={() => navigate({ view: each })}>
              {views[each][0]}
            </button>
          ))}
        </nav>
        {view !== "apps" && <ResourcePicker run={run} hasLabels={view !== "nodes" && view !== "plan"} />}
        <PinButton />
      </div>
      <PartBoundary subject={[run, view]}>
        <Shown run={run} />
      </PartBoundary>
    </section>
  );
}

function ResourcePicker({ run: { report }, hasLabels }: { run: Run; hasLabels: boolean }) {
  const resource = useNavigation((navigation) => navigation.resource);
  const label = useNavigation((navigation) => navigation.label);
  const labels = Object.keys(report.queues[0]?.partitions ?? {});
  return (
    <>
      {hasLabels && labels.length > 0 && (
        <select aria-label="Node label" value={label} onChange={({ target }) => navigate({ label: target.value })}>
          <option value="">no label</option>
          {labels.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
      <fieldset className="segments" aria-label="Resource">
        {resourcesOf(report.summary.utilization).map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === resource}
            onClick={() => navigate({ resource: name })}
          >
            {name}
          </button>
        ))}
      </fieldset>
    </>
  );
}

function PinButton() {
  const isPinned = useWork((work) => work.baseline !== undefined);
  const name = isPinned ? "Unpin baseline" : "Pin as baseline";
  return (
    <button type="button" aria-label={name} title={name} onClick={isPinned ? unpinBaseline : pinBaseline}>
      {isPinned ? <PinOff /> : <Pin />} <span className="button-label">{name}</span>
    </button>
  );
}
