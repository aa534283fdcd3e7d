import "./apps.css";
import { useDeferredValue, useMemo, useState } from "react";
import type { Run } from "../../engine/run";
import { navigate, useNavigation, useSelected } from "../../state/navigation";
import { useReportAtCursor } from "../../state/snapshot";
import { isRoutine } from "../../text/causes";
import { formatCount } from "../../text/format";
import { TimeHeading } from "../chart/Track";
import { Cause, LegendItem } from "../indicators";
import { Search } from "../Search";
import { Table } from "../Table";
import { AppCells } from "./AppCells";
import { type Column, filterRows, type Group, groupOf, groups, type Row, type Sort, sortRows } from "./selection";

export function Apps({ run }: { run: Run }) {
  const { apps } = useReportAtCursor(run);
  const queue = useNavigation((navigation) => navigation.queue);
  const selected = useSelected("job");
  const [typed, setTyped] = useState("");
  const [group, setGroup] = useState<Group>();
  const [sort, setSort] = useState<Sort>({ column: "submitted", descending: false });
  const search = useDeferredValue(typed);

  const all = useMemo(() => run.report.apps.map((app, i) => ({ app, waits: run.timeline.waits[i] ?? [] })), [run]);
  const sorted = useMemo(() => sortRows(all, sort), [all, sort]);
  const matching = useMemo(() => filterRows(sorted, { search, queue }), [sorted, search, queue]);
  const now = useMemo(() => new Map(apps.map((app) => [app.name, app])), [apps]);
  const byGroup = useMemo(() => {
    const lists = new Map<Group | undefined, Row[]>([
      [undefined, matching],
      ...groups.map((name): [Group, Row[]] => [name, []]),
    ]);
    for (const row of matching) {
      const app = now.get(row.app.name);
      if (app) lists.get(groupOf(app))?.push(row);
    }
    return lists;
  }, [matching, now]);
  const causes = useMemo(
    () => [...new Set(run.timeline.waits.flat().map(({ cause }) => cause))].filter((code) => !isRoutine(code)).sort(),
    [run],
  );

  const heading = (column: Column, name: string, className?: string) => (
    <th
      scope="col"
      className={className}
      aria-sort={column === sort.column ? (sort.descending ? "descending" : "ascending") : undefined}
    >
      <button
        type="button"
        className="sort"
        onClick={() =>
          setSort({
            column,
            descending: column === sort.column ? !sort.descending : ["wait", "turnaround"].includes(column),
          })
        }
      >
        {name}
      </button>
    </th>
  );
  return (
    <>
      <div className="toolbar">
        <Search name="Filter apps" hint="Filter by name, user, queue or cause" value={typed} onChange={setTyped} />
        {queue !== undefined && (
          <span className="chip">
            <span className="clip">{queue}</span>
            <button
              type="button"
              aria-label="Show the apps of all queues"
              onClick={() => navigate({ queue: undefined })}
            >
              ×
            </button>
          </span>
        )}
        <fieldset className="segments push" aria-label="State at the cursor">
          {[...byGroup].map(([name, rows]) => (
            <button key={name ?? ""} type="button" aria-pressed={name === group} onClick={() => setGroup(name)}>
              {name ?? "all"} <small>{formatCount(rows.length)}</small>
            </button>
          ))}
        </fieldset>
      </div>
      <Table
        name="Apps"
        columns="var(--app-columns)"
        head={
          <>
            {heading("name", "App")}
            {heading("queue", "Queue")}
            {heading("user", "User", "optional")}
            <th scope="col">At the cursor</th>
            {heading("submitted", "Submitted", "number optional")}
            {heading("wait", "Wait", "number")}
            {heading("turnaround", "Turnaround", "number")}
            <TimeHeading name="Timeline" />
          </>
        }
        order={sort}
        items={byGroup.get(group) ?? []}
        keyOf={({ app }) => app.name}
        rowHeight={29}
        selected={selected}
        emptyText={all.length > 0 ? "No app matches." : "No app was submitted. Generate a workload, or add a trace."}
      >
        {(row) => <AppCells row={row} now={now.get(row.app.name)} endMs={run.report.timeMs} start={run.report.start} />}
      </Table>
      <p className="toolbar legend">
        Waiting for:
        {causes.map((code) => (
          <Cause key={code} code={code} />
        ))}
        <LegendItem colour="idle">Start-up</LegendItem>
        <span className="push" />
        <LegendItem colour="running">Running</LegendItem>
        <LegendItem colour="bad">Refused or failed</LegendItem>
      </p>
    </>
  );
}
