// Which apps the table lists, and in what order.
import type { App } from "../../core/report";
import { causeName, causesOf } from "../../text/causes";

/** The groups into which apps fall, those that most need an operator first. Failed takes in rejected and killed. */
export const groups = ["waiting", "failed", "running", "finished"] as const;
export type Group = (typeof groups)[number];

export function groupOf({ state, reason }: App): Group {
  if (state === "finished") return "finished";
  if (state === "running") return reason ? "waiting" : "running";
  return state === "accepted" ? "waiting" : "failed";
}

export interface Filter {
  search: string;
  queue?: string;
}

/** Every word of the search must occur somewhere in the app's row. */
export function filterApps(apps: App[], { search, queue }: Filter): App[] {
  const words = search.toLowerCase().match(/\S+/g) ?? [];
  return apps.filter((app) => {
    if (queue !== undefined && app.queue !== queue && !app.queue.startsWith(`${queue}.`)) return false;
    if (words.length === 0) return true;
    const code = mainCause(app);
    const text = [app.name, app.user, app.queue, app.state, code, causeName(code), app.reason?.message];
    const row = text.join(" ").toLowerCase();
    return words.every((word) => row.includes(word));
  });
}

/** What holds the app now, or else what held it longest. */
function mainCause(app: App): string {
  return app.reason?.code ?? causesOf(app)[0]?.[0] ?? "";
}

const { compare: byText } = new Intl.Collator("en", { numeric: true });

const orders = {
  name: (a, b) => byText(a.name, b.name),
  queue: (a, b) => byText(a.queue, b.queue) || byText(a.user, b.user),
  state: (a, b) => groups.indexOf(groupOf(a)) - groups.indexOf(groupOf(b)) || b.waitMs - a.waitMs,
  submitted: (a, b) => a.submitMs - b.submitMs,
  wait: (a, b) => a.waitMs - b.waitMs,
  reason: (a, b) => byText(causeName(mainCause(a)), causeName(mainCause(b))),
} satisfies Record<string, (a: App, b: App) => number>;

export type Column = keyof typeof orders;

export interface Sort {
  column: Column;
  descending: boolean;
}

export function sortApps(apps: App[], { column, descending }: Sort): App[] {
  const order = orders[column];
  return apps.toSorted(descending ? (a, b) => order(b, a) : order);
}
