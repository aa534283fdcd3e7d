import { useVirtualizer } from "@tanstack/react-virtual";
import { useMemo, useRef, useState } from "react";
import type { App } from "../../core/report";
import { AppCells } from "./AppCells";
import { type Column, type Sort, sortApps } from "./selection";

const headings: [Column, string][] = [
  ["name", "App"],
  ["queue", "Queue, user"],
  ["state", "State"],
  ["submitted", "Submitted"],
  ["wait", "Wait"],
  ["reason", "Reason"],
];

/** Only the rows in view exist. */
export function AppTable({ apps, nothing }: { apps: App[]; nothing: string }) {
  const [sort, setSort] = useState<Sort>({ column: "state", descending: false });
  const sorted = useMemo(() => sortApps(apps, sort), [apps, sort]);
  const longestMs = useMemo(() => apps.reduce((most, app) => Math.max(most, app.waitMs), 1), [apps]);
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: sorted.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 49,
    overscan: 8,
  });
  const sortBy = (column: Column) => {
    setSort({ column, descending: column === sort.column ? !sort.descending : column === "wait" });
    rows.scrollToOffset(0);
  };
  return (
    <div className="scroller" ref={scroller}>
      <table className="apps" aria-rowcount={sorted.length + 1}>
        <thead>
          <tr aria-rowindex={1}>
            {headings.map(([column, heading]) => (
              <th
                key={column}
                scope="col"
                aria-sort={column === sort.column ? (sort.descending ? "descending" : "ascending") : undefined}
              >
                <button type="button" onClick={() => sortBy(column)}>
                  {heading}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="virtual" style={{ height: rows.getTotalSize() }}>
          {rows.getVirtualItems().map(({ index, start }) => {
            const app = sorted[index];
            return (
              app && (
                <tr
                  key={index}
                  ref={rows.measureElement}
                  data-index={index}
                  aria-rowindex={index + 2}
                  style={{ top: start }}
                >
                  <AppCells app={app} longestMs={longestMs} />
                </tr>
              )
            );
          })}
        </tbody>
      </table>
      {sorted.length === 0 && <p className="nothing">{nothing}</p>}
    </div>
  );
}
