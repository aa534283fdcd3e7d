import "./outcome.css";
import type { Progress } from "../../core/protocol";
import { cancel, type Outcome, run } from "../../state/workspace";
import { counted, formatDuration } from "../../text/format";
import { chooseFiles } from "../inputs/FileInput";
import { Failed } from "./Failed";
import { Notice } from "./Notice";
import { Results } from "./Results";

export function OutcomeView({ outcome }: { outcome: Outcome }) {
  return (
    <>
      <p className="unseen" role="status">
        {outcome.status === "done" ? "The run has finished." : outcome.status === "running" && "Running."}
      </p>
      <Body outcome={outcome} />
    </>
  );
}

function Body({ outcome }: { outcome: Outcome }) {
  switch (outcome.status) {
    case "starting":
      return (
        <Notice title="Loading the simulator">
          <progress aria-label="Loading" />
        </Notice>
      );
    case "empty":
      return (
        <Notice title="No files">
          <p>Open a scenario, a scheduler's configuration or a trace, or choose an example.</p>
          <button type="button" onClick={() => chooseFiles("open")}>
            Choose files…
          </button>
        </Notice>
      );
    case "running":
      return <Running progress={outcome.progress} />;
    case "cancelled":
      return (
        <Notice title="The run was cancelled">
          <p>To see only its beginning, set an end time above.</p>
          <button type="button" onClick={run}>
            Run again
          </button>
        </Notice>
      );
    case "failed":
      return <Failed failure={outcome.failure} />;
    case "done":
      return <Results key={outcome.run.id} run={outcome.run} />;
  }
}

function Running({ progress }: { progress?: Progress }) {
  return (
    <Notice title="Running">
      <progress aria-label="Progress" value={progress?.fraction} />
      <p>
        {progress
          ? `${formatDuration(progress.timeMs)} simulated, ${counted(progress.containers, "container")} placed`
          : "Reading the files"}
      </p>
      <button type="button" onClick={cancel}>
        Cancel
      </button>
    </Notice>
  );
}
