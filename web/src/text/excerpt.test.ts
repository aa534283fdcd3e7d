import { expect, test } from "vitest";
import { excerpt } from "./excerpt";

test.each(["\n", "\r\n", "\r"])("lines may end in %j", (end) => {
  expect(excerpt(["a", "b", "c", "d", "e"].join(end), 3, 1)).toEqual([
    { number: 2, text: "b" },
    { number: 3, text: "c" },
    { number: 4, text: "d" },
  ]);
});

test("an excerpt stops at the ends of the text", () => {
  expect(excerpt("a\nb", 1, 2).map(({ number }) => number)).toEqual([1, 2]);
  expect(excerpt("a\nb", 3, 2)).toEqual([]);
});

test("a very long line is cut", () => {
  expect(excerpt("x".repeat(1e6), 1, 0)[0].text).toBe(`${"x".repeat(400)}…`);
});
