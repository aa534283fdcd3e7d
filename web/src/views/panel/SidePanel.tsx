import "./panel.css";
import { ArrowLeft } from "lucide-react";
import { lazy } from "react";
import { type Selection, select, useNavigation } from "../../state/navigation";
import { useRuns } from "../../state/runs";
import { Why } from "../apps/Why";
import { IconButton } from "../indicators";
import { NodeDetails } from "../nodes/NodeDetails";
import { PartBoundary } from "../PartBoundary";
import { QueueDetails } from "../queues/QueueDetails";
import { Overview } from "./Overview";

const Files = lazy(() => import("../files/Files"));
const Policies = lazy(() => import("../policies/Policies"));

export function SidePanel() {
  const panel = useNavigation((navigation) => navigation.panel);
  const selection = useNavigation((navigation) => navigation.selection);
  if (!panel) return null;
  return (
    <aside className="panel side" data-panel={panel} aria-label="Side panel">
      <PartBoundary subject={[panel, selection]}>
        {panel === "files" && <Files />}
        {panel === "policies" && <Policies />}
        {panel === "details" &&
          (selection ? <Details key={selection.kind + selection.name} selection={selection} /> : <Overview />)}
      </PartBoundary>
    </aside>
  );
}

/** The button that had the focus may have been removed with the panel's previous content. */
function restoreFocus(element: HTMLElement | null): void {
  if (document.activeElement === document.body) element?.focus();
}

function Details({ selection }: { selection: Selection }) {
  const run = useRuns((runs) => runs.run);
  const { kind, name } = selection;
  return (
    <>
      <div className="toolbar side-title">
        <IconButton icon={ArrowLeft} name="Back to the overview" onClick={() => select()} />
        <h2 className="clip" title={name}>
          {name}
        </h2>
        <small>{kind === "job" ? "Why?" : kind}</small>
      </div>
      {run && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        <div className="scroller sections" tabIndex={0} ref={restoreFocus}>
          {kind === "queue" && <QueueDetails run={run} path={name} />}
          {kind === "node" && <NodeDetails run={run} name={name} />}
          {kind === "job" && <Why run={run} name={name} atMs={selection.atMs} />}
        </div>
      )}
    </>
  );
}
