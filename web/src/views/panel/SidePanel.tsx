import "./panel.css";
import { ArrowLeft } from "lucide-react";
import { lazy } from "react";
import { useRuns } from "../../state/runs";
import { type Selection, select, useViewpoint } from "../../state/viewpoint";
import { Why } from "../apps/Why";
import { Guarded } from "../Guarded";
import { IconButton } from "../marks";
import { NodeDetails } from "../nodes/NodeDetails";
import { QueueDetails } from "../queues/QueueDetails";
import { Overview } from "./Overview";

const Files = lazy(() => import("../files/Files"));
const Policies = lazy(() => import("../policies/Policies"));

export function SidePanel() {
  const panel = useViewpoint((viewpoint) => viewpoint.panel);
  const selection = useViewpoint((viewpoint) => viewpoint.selection);
  if (!panel) return null;
  return (
    <aside className="panel side" data-panel={panel} aria-label="Side panel">
      <Guarded subject={[panel, selection]}>
        {panel === "files" && <Files />}
        {panel === "policies" && <Policies />}
        {panel === "details" &&
          (selection ? <Details key={selection.kind + selection.name} selection={selection} /> : <Overview />)}
      </Guarded>
    </aside>
  );
}

/** The button that had the focus may have been removed with the panel's previous content. */
function takeLostFocus(element: HTMLElement | null): void {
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
        <div className="scroller sections" tabIndex={0} ref={takeLostFocus}>
          {kind === "queue" && <QueueDetails run={run} path={name} />}
          {kind === "node" && <NodeDetails run={run} name={name} />}
          {kind === "job" && <Why run={run} name={name} atMs={selection.atMs} />}
        </div>
      )}
    </>
  );
}
