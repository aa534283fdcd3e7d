import { expect, test } from "vitest";
import type { App } from "../../generated/report";
import { filterRows, groupOf, type Row, sortRows } from "./selection";

const idle = {
  user: "ana",
  submitMs: 0,
  finishMs: null,
  waitMs: 0,
  turnaroundMs: 0,
  running: 0,
  pending: 0,
  preempted: 0,
};
const apps: App[] = [
  {
    ...idle,
    name: "job-10",
    queue: "root.etl",
    state: "finished",
    waitByCause: { "am-starting": 9, "cluster-full": 2 },
  },
  {
    ...idle,
    name: "job-9",
    queue: "root.etl.night",
    state: "running",
    reason: { code: "next-heartbeat", message: "" },
  },
  { ...idle, name: "held", queue: "root.etl2", state: "running", reason: { code: "user-limit", message: "" } },
  { ...idle, name: "typo", queue: "elt", state: "rejected", reason: { code: "unknown-queue", message: "" } },
  { ...idle, name: "stuck", queue: "root.etl", state: "accepted", user: "ben" },
];
const rows = apps.map((app) => ({ app, waits: [] }));
const names = (listed: Row[]) => listed.map(({ app }) => app.name);

test("a queue takes in its descendants, and not a sibling whose name starts alike", () => {
  expect(names(filterRows(rows, { search: "", queue: "root.etl" }))).toEqual(["job-10", "job-9", "stuck"]);
});

test.each([
  [" BEN ", ["stuck"]],
  ["ana user limit", ["held"]],
  ["cluster full", ["job-10"]],
  ["unknown-queue", ["typo"]],
])("the search %j finds %j", (search, found) => {
  expect(names(filterRows(rows, { search }))).toEqual(found);
});

test("a running app waits only if a limit holds it", () => {
  expect(apps.map(groupOf)).toEqual(["finished", "running", "waiting", "failed", "waiting"]);
});

test("numbers in names sort as numbers", () => {
  expect(names(sortRows(rows, { column: "name", descending: true }))).toEqual([
    "typo",
    "stuck",
    "job-10",
    "job-9",
    "held",
  ]);
});
