import { expect, test } from "vitest";
import { formatAmount, formatDate, formatDuration, formatMoment, timeStepFor } from "./format";

test.each([
  [0, "0s"],
  [250, "250ms"],
  [1249, "1.2s"],
  [59_990, "1m"],
  [245_400, "4m 5s"],
  [3_599_700, "1h"],
  [7_410_000, "2h 4m"],
  [93_600_000, "1d 2h"],
])("a duration of %d ms reads %s", (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});

test("a moment is exact to the millisecond", () => {
  expect(formatMoment(90_061_007)).toBe("1d 1h 1m 1.007s");
  expect(formatMoment(3_600_001)).toBe("1h 0.001s");
});

test.each([
  [0, "memory", "0"],
  [512, "memory", "512 MiB"],
  [1536, "memory", "1.5 GiB"],
  [1_638_400, "memory", "1.56 TiB"],
  [2048, "vcores", "2,048"],
])("%d of %s reads %s", (amount, resource, text) => {
  expect(formatAmount(amount, resource)).toBe(text);
});

test("the grain of a span is a round time", () => {
  expect([10, 600_000, 86_400_000].map(timeStepFor)).toEqual([1, 2000, 120_000]);
});

test("a date is on the clock of the run's start", () => {
  expect(formatDate("2026-03-10T23:00:00-05:00", 3_600_000)).toBe("Mar 11, 00:00");
});
