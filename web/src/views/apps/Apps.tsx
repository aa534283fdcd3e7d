import "./apps.css";
import { useDeferredValue, useMemo, useState } from "react";
import { narrowTo, useShownReport, useViewpoint } from "../../state/viewpoint";
import type { Run } from "../../state/workspace";
import { causeName } from "../../text/causes";
import { formatCount, formatMoment } from "../../text/format";
import { AppTable } from "./AppTable";
import { filterApps, type Group, groupOf, groups } from "./selection";

export function Apps({ run }: { run: Run }) {
  const { apps, timeMs } = useShownReport(run);
  const queue = useViewpoint((viewpoint) => viewpoint.queue);
  const replaying = useViewpoint((viewpoint) => viewpoint.replaying);
  const [typed, setTyped] = useState("");
  const [group, setGroup] = useState<Group>();
  const search = useDeferredValue(typed);
  const matching = useMemo(() => filterApps(apps, { search, queue }), [apps, search, queue]);
  const byGroup = useMemo(
    () => new Map(groups.map((name) => [name, matching.filter((app) => groupOf(app) === name)])),
    [matching],
  );
  const listed = (group && byGroup.get(group)) || matching;
  const causes = useMemo(
    () => [...new Set(run.report.apps.flatMap((app) => Object.keys(app.waitByCause ?? {})))].sort(),
    [run],
  );
  return (
    <section className="pane panel" aria-label="Apps" aria-busy={replaying}>
      <div className="toolbar">
        <h2>
          Apps <small>at {formatMoment(timeMs)}</small>
        </h2>
        <input
          type="search"
          aria-label="Filter apps"
          placeholder="Filter apps"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        {queue !== undefined && (
          <span className="chip">
            <span className="clip">{queue}</span>
            <button type="button" aria-label="Show the apps of all queues" onClick={() => narrowTo()}>
              ×
            </button>
          </span>
        )}
        <fieldset className="segments" aria-label="State">
          {[undefined, ...groups].map((name) => (
            <button key={name ?? ""} type="button" aria-pressed={name === group} onClick={() => setGroup(name)}>
              {name ?? "all"} <small>{formatCount((name ? (byGroup.get(name) ?? []) : matching).length)}</small>
            </button>
          ))}
        </fieldset>
      </div>
      {causes.length > 0 && (
        <ul className="strip causes" aria-label="Causes of waiting">
          {causes.map((code) => (
            <li key={code} className="cause" data-cause={code}>
              {causeName(code)}
            </li>
          ))}
        </ul>
      )}
      {run.report.apps.length > 0 ? (
        <AppTable apps={listed} nothing={apps.length > 0 ? "No app matches." : "No app has been submitted yet."} />
      ) : (
        <p className="nothing">No app was submitted. Add a trace, or a scenario that lists apps.</p>
      )}
    </section>
  );
}
