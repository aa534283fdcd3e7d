import { useMemo } from "react";
import type { Job } from "../../core/report";
import type { Run } from "../../engine/run";
import { useMoment } from "../../state/moment";
import { useRuns } from "../../state/runs";
import { look } from "../../state/viewpoint";
import { useWork } from "../../state/workspace";
import { counted, formatCount, formatMoment } from "../../text/format";
import { askWhy } from "../apps/AppCells";
import { groupOf, jobsOf } from "../apps/selection";
import { Findings } from "../files/Findings";
import { Cause } from "../marks";
import { Setup } from "./Setup";

/** What the side panel shows while nothing is selected: the story, and where to look next. */
export function Overview() {
  const story = useWork((work) => work.story);
  const hasFiles = useWork((work) => work.inputs.files.length > 0);
  const run = useRuns((runs) => runs.run);
  const findings = useRuns((runs) => (runs.status === "done" ? runs.findings : undefined));
  return (
    <div className="scroller sections">
      {story && (
        <section>
          <p className="story">{story}</p>
        </section>
      )}
      {!story && hasFiles && <Setup />}
      {run && <HeldBack run={run} />}
      {findings && findings.length > 0 && (
        <section aria-label="Findings">
          <h2>{counted(findings.length, "finding")}</h2>
          <Findings findings={findings} />
        </section>
      )}
      {story && <Setup />}
      {!hasFiles && <p className="nothing">Drop your files anywhere on this page. They never leave this browser.</p>}
    </div>
  );
}

const mostListed = 7;

/** For each queue and cause, the job that will wait longest: its fellows have the same story. */
function HeldBack({ run }: { run: Run }) {
  const report = useMoment(run)?.report;
  const waits = useMemo(() => new Map(jobsOf(run.report).map(({ name, waitMs }) => [name, waitMs])), [run]);
  const kinds = useMemo(() => {
    const waitOf = ({ name }: Job) => waits.get(name) ?? 0;
    const alike = new Map<string, { job: Job; count: number }>();
    for (const job of report ? jobsOf(report) : []) {
      if (!job.reason || job.state === "killed" || !["waiting", "failed"].includes(groupOf(job))) continue;
      const key = JSON.stringify([job.reason.code, "queue" in job ? job.queue : job.name]);
      const kind = alike.get(key) ?? { job, count: 0 };
      alike.set(key, { job: waitOf(job) > waitOf(kind.job) ? job : kind.job, count: kind.count + 1 });
    }
    return [...alike.values()].sort((a, b) => waitOf(b.job) - waitOf(a.job));
  }, [report, waits]);
  if (!report) return null;
  return (
    <section aria-label="Held back">
      <h2>
        Held back <small>at {formatMoment(report.timeMs)}</small>
      </h2>
      {kinds.length === 0 && (
        <p className="muted">
          Nothing waits at the cursor. Move it, or choose anything in the views to see its details.
        </p>
      )}
      <ul className="entries">
        {kinds.slice(0, mostListed).map(({ job, count }, i) => (
          <li key={job.name} className="row">
            <div className="clip">
              <p className="clip">
                <strong>{job.name}</strong> {count > 1 && <small>and {formatCount(count - 1)} like it</small>}
              </p>
              <small>
                <Cause code={job.reason?.code ?? ""} />
              </small>
            </div>
            <button
              type="button"
              className={i === 0 ? "primary push" : "push"}
              aria-label={`Why? ${job.name}`}
              onClick={() => askWhy(job.name, job)}
            >
              Why?
            </button>
          </li>
        ))}
      </ul>
      {kinds.length > mostListed && !report.topologies && (
        <button type="button" className="link" onClick={() => look({ view: "apps" })}>
          See all the apps
        </button>
      )}
    </section>
  );
}
