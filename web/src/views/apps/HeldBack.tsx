import { useMemo } from "react";
import type { Job } from "../../engine/protocol";
import type { Run } from "../../engine/run";
import { navigate } from "../../state/navigation";
import { useSnapshot } from "../../state/snapshot";
import { formatCount, formatMoment } from "../../text/format";
import { Cause } from "../indicators";
import { isWithin } from "../queues/tree";
import { explainJob } from "./AppCells";
import { groupOf, jobsOf } from "./selection";

/**
 * Lists the jobs that are held back. Jobs with the same queue and cause share a row, which names the one that waits
 * longest.
 */
export function HeldBack({ run, queue }: { run: Run; queue?: string }) {
  const report = useSnapshot(run)?.report;
  const maxListed = queue ? 2 : 7;
  const waits = useMemo(() => new Map(jobsOf(run.report).map(({ name, waitMs }) => [name, waitMs])), [run]);
  const rows = useMemo(() => {
    const waitOf = ({ name }: Job) => waits.get(name) ?? 0;
    const byCause = new Map<string, { job: Job; count: number }>();
    for (const job of report ? jobsOf(report) : []) {
      if (!job.reason || job.state === "killed" || !["waiting", "failed"].includes(groupOf(job))) continue;
      const queuePath = "queue" in job ? job.queue : job.name;
      if (queue && !isWithin(queuePath, queue)) continue;
      const key = JSON.stringify([job.reason.code, queuePath]);
      const row = byCause.get(key) ?? { job, count: 0 };
      byCause.set(key, { job: waitOf(job) > waitOf(row.job) ? job : row.job, count: row.count + 1 });
    }
    return [...byCause.values()].sort((a, b) => waitOf(b.job) - waitOf(a.job));
  }, [report, waits, queue]);
  if (!report || (queue && rows.length === 0)) return null;
  return (
    <section aria-label="Held back">
      <h2>
        Held back <small>at {formatMoment(report.timeMs)}</small>
      </h2>
      {rows.length === 0 && (
        <p className="muted">
          Nothing is waiting at this moment. Move the cursor, or click a queue, an app or a node to see its details.
        </p>
      )}
      <ul className="entries">
        {rows.slice(0, maxListed).map(({ job, count }, i) => (
          <li key={job.name} className="row">
            <div className="clip">
              <p className="clip">
                <strong>{job.name}</strong> {count > 1 && <small>and {formatCount(count - 1)} similar</small>}
              </p>
              <small>{job.reason && <Cause code={job.reason.code} />}</small>
            </div>
            <button
              type="button"
              className={i === 0 ? "primary push" : "push"}
              aria-label={`Why? ${job.name}`}
              onClick={() => explainJob(job.name, job)}
            >
              Why?
            </button>
          </li>
        ))}
      </ul>
      {rows.length > maxListed && !report.topologies && (
        <button type="button" className="link" onClick={() => navigate({ view: "apps", queue })}>
          See all the apps
        </button>
      )}
    </section>
  );
}
