import type { App } from "../../core/report";
import { causeName, causesOf } from "../../text/causes";
import { counted, formatCount, formatDuration } from "../../text/format";
import { StateBadge, Why } from "../badges";

function describe(causes: ReturnType<typeof causesOf>): string {
  return causes.map(([code, ms]) => `${causeName(code)} ${formatDuration(ms)}`).join(" · ");
}

export function AppCells({ app, longestMs }: { app: App; longestMs: number }) {
  const causes = causesOf(app);
  const split = describe(causes);
  const notable = describe(causes.filter(([, ms]) => ms * 100 >= app.waitMs));
  return (
    <>
      <th scope="row">{app.name}</th>
      <td>
        {app.queue}
        <small>{app.user}</small>
      </td>
      <td>
        <StateBadge state={app.state} />
        {app.running > 0 && <small>{counted(app.running, "container")}</small>}
        {app.pending > 0 && <small>{formatCount(app.pending)} pending</small>}
        {app.preempted > 0 && <small>{formatCount(app.preempted)} preempted</small>}
      </td>
      <td>{formatDuration(app.submitMs)}</td>
      <td>
        {formatDuration(app.waitMs)}
        {causes.length > 0 && (
          <span className="wait-track" role="img" aria-label={split} title={split}>
            <span style={{ width: `${(100 * app.waitMs) / longestMs}%` }}>
              {causes.map(([code, ms]) => (
                <span key={code} data-cause={code} style={{ flexGrow: ms }} />
              ))}
            </span>
          </span>
        )}
      </td>
      <td>{app.reason ? <Why reason={app.reason} /> : notable && <small>Waited: {notable}</small>}</td>
    </>
  );
}
