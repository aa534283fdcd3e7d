import type { App } from "../../core/report";
import { causeName, causesOf } from "../../text/causes";
import { formatCount, formatDuration } from "../../text/format";

export function AppCells({ app, longestMs }: { app: App; longestMs: number }) {
  const causes = causesOf(app);
  const split = causes.map(([code, ms]) => `${causeName(code)} ${formatDuration(ms)}`).join(" · ");
  const containers = (["running", "pending", "preempted"] as const)
    .filter((kind) => app[kind] > 0)
    .map((kind) => `${formatCount(app[kind])} ${kind}`);
  return (
    <>
      <th scope="row">{app.name}</th>
      <td>
        {app.queue}
        <small>{app.user}</small>
      </td>
      <td>
        <span className="state" data-state={app.state}>
          {app.state}
        </span>
        {containers.map((text) => (
          <small key={text}>{text}</small>
        ))}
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
      <td>
        {app.reason ? (
          <>
            <strong className="cause" data-cause={app.reason.code}>
              {causeName(app.reason.code)}
            </strong>{" "}
            <span className="message">{app.reason.message}</span>
          </>
        ) : (
          split && <small>Waited: {split}</small>
        )}
      </td>
    </>
  );
}
