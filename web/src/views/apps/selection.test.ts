import { expect, test } from "vitest";
import type { App } from "../../core/report";
import { filterApps, sortApps } from "./selection";

const idle = { user: "ana", submitMs: 0, waitMs: 0, running: 0, pending: 0, preempted: 0 };
const apps: App[] = [
  { ...idle, name: "job-10", queue: "root.etl", state: "finished", waitMs: 9, waitByCause: { "cluster-full": 9 } },
  { ...idle, name: "job-9", queue: "root.etl.night", state: "running" },
  { ...idle, name: "held", queue: "root.etl2", state: "running", reason: { code: "user-limit", message: "At 8 GiB" } },
  { ...idle, name: "typo", queue: "elt", state: "rejected", reason: { code: "unknown-queue", message: "No elt" } },
  { ...idle, name: "stuck", queue: "root.etl", state: "accepted", waitMs: 5, user: "ben" },
];
const names = (listed: App[]) => listed.map(({ name }) => name);

test("a queue takes in its descendants, and not a sibling whose name starts alike", () => {
  expect(names(filterApps(apps, { search: "", queue: "root.etl" }))).toEqual(["job-10", "job-9", "stuck"]);
});

test.each([
  [" BEN ", ["stuck"]],
  ["ana 8 gib", ["held"]],
  ["cluster full", ["job-10"]],
  ["unknown-queue", ["typo"]],
])("the search %j finds %j", (search, found) => {
  expect(names(filterApps(apps, { search }))).toEqual(found);
});

test("by state, the apps that wait come first, the longest wait on top", () => {
  const sorted = sortApps(apps, { column: "state", descending: false });
  expect(names(sorted)).toEqual(["stuck", "held", "typo", "job-9", "job-10"]);
});

test("numbers in names sort as numbers", () => {
  const sorted = sortApps(apps, { column: "name", descending: true });
  expect(names(sorted)).toEqual(["typo", "stuck", "job-10", "job-9", "held"]);
});
