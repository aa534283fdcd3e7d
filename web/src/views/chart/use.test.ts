import { expect, test } from "vitest";
import { ceilingOf, columnsOf, standingAt } from "./use";

const queue = { path: "root.a", used: [1, 3], pending: [900, 0], guaranteed: [2, 2], max: [8, 10] };
const series = { startMs: 0, stepMs: 1000, queues: [queue] };

test("pending is stacked on used, and the last bucket reaches the end", () => {
  expect(columnsOf(series, 1500)).toEqual([
    [0, 1000, 1500],
    [901, 3, 3],
    [1, 3, 3],
    [8, 10, 10],
    [2, 2, 2],
  ]);
});

test("demand never sets the scale", () => {
  const columns = columnsOf(series, 1500);
  expect([ceilingOf(columns, false), ceilingOf(columns, true)]).toEqual([10, 3]);
});

test("a moment reads its own bucket, and the end reads the last", () => {
  expect([999, 1000, 2000].map((ms) => standingAt(series, ms).used)).toEqual([1, 3, 3]);
});
