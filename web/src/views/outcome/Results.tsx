import { useState } from "react";
import type { Finding } from "../../core/report";
import { useViewpoint } from "../../state/viewpoint";
import type { Run } from "../../state/workspace";
import { counted } from "../../text/format";
import { Apps } from "../apps/Apps";
import { Queues } from "../queues/Queues";
import { Supervisors } from "../storm/Supervisors";
import { Topologies } from "../storm/Topologies";
import { Failed } from "./Failed";
import { Findings } from "./Findings";
import { Summary } from "./Summary";
import { Timeline } from "./Timeline";

export function Results({ run }: { run: Run }) {
  const trouble = useViewpoint((viewpoint) => viewpoint.trouble);
  const missed = run.report.expectations
    .filter(({ passed }) => !passed)
    .map(({ file, line, message }): Finding => ({ severity: "error", code: "expectation", file, line, message }));
  return (
    <>
      <Summary run={run} />
      {trouble && <Failed failure={trouble} />}
      <Folded noun="missed expectation" findings={missed} />
      <Folded noun="warning" findings={run.report.findings} />
      {run.report.timeMs > 0 && <Timeline run={run} />}
      {run.report.scheduler === "storm" ? (
        <div className="panes">
          <Topologies run={run} />
          <Supervisors run={run} />
        </div>
      ) : (
        <div className="panes">
          <Queues run={run} />
          <Apps run={run} />
        </div>
      )}
    </>
  );
}

function Folded({ noun, findings }: { noun: string; findings: Finding[] }) {
  const [open, setOpen] = useState(false);
  const [first] = findings;
  if (!first) return null;
  return (
    <details className="folded panel" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="clip" data-severity={first.severity}>
        <strong>{counted(findings.length, noun)}</strong> {!open && first.message}
      </summary>
      {open && <Findings findings={findings} />}
    </details>
  );
}
