import { useMemo } from "react";
import type { Failure } from "../../core/protocol";
import { run, runWith, useWorkspace } from "../../state/workspace";
import { chooseFiles } from "../inputs/FileInput";
import { ClusterFields, sampleCluster, useDraft } from "../inputs/OptionsForm";
import { Findings } from "./Findings";
import { Notice } from "./Notice";

const titles: Record<Failure["kind"], string> = {
  unreadable: "This input cannot be read",
  refused: "The scheduler would refuse this configuration",
  "policy-failed": "A policy failed",
  "bad-request": "The simulator turned the request down",
  internal: "The simulator stopped",
};

export function Failed({ failure }: { failure: Failure }) {
  const errors = failure.findings.filter(({ severity }) => severity === "error");
  if (errors.length === 1 && errors[0]?.code === "no-nodes") return <AskForNodes />;
  const missing = failure.missing ?? [];
  return (
    <Notice alert title={missing.length > 0 ? "The scenario needs more files" : titles[failure.kind]}>
      <Findings findings={failure.findings} />
      {failure.kind === "internal" && (
        <button type="button" onClick={run}>
          Try again
        </button>
      )}
      {errors.some(({ file }) => file) && (
        <p className="remedy">
          <button type="button" onClick={() => chooseFiles("add")}>
            {missing.length > 0 ? `Add ${missing.join(", ")}…` : "Add a mended file…"}
          </button>
          Your other files stay as they are.
        </p>
      )}
    </Notice>
  );
}

function AskForNodes() {
  const until = useWorkspace((workspace) => workspace.options.until);
  const [draft, change] = useDraft(useMemo(() => ({ ...sampleCluster, until }), [until]));
  return (
    <Notice title="How large is the cluster?">
      <p>These files describe no nodes. Give their number and the size of each, or add a file that lists them.</p>
      <form
        className="options"
        aria-label="Cluster"
        onSubmit={(event) => {
          event.preventDefault();
          runWith(draft);
        }}
      >
        <ClusterFields required draft={draft} onChange={change} />
        <button type="submit" className="primary">
          Run on this cluster
        </button>
      </form>
      <p>
        For Storm, write <code>memory=16Gi,cpu=800</code>. With no size, nodes take the one that yarn-site.xml or
        storm.yaml sets, or else the default.
      </p>
    </Notice>
  );
}
