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
  return (
    <>
      <Summary run={run} />
      {trouble && <Failed failure={trouble} />}
      <Warnings findings={run.report.findings} />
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

function Warnings({ findings }: { findings: Finding[] }) {
  const [open, setOpen] = useState(false);
  if (findings.length === 0) return null;
  return (
    <details className="warnings panel" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="clip">
        <strong>{counted(findings.length, "warning")}</strong> {!open && findings[0]?.message}
      </summary>
      {open && <Findings findings={findings} />}
    </details>
  );
}
