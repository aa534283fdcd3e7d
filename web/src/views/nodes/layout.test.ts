import { expect, test } from "vitest";
import { cellAt, cellInNextRow, layOut } from "./layout";

const cluster = (count: number, racks: number) =>
  Array.from({ length: count }, (_, i) => ({
    name: `n${i}`,
    rack: `/r${i % racks}`,
    capacity: {},
    used: {},
    containers: 0,
  }));

test.each([
  [3, 1],
  [16, 3],
  [600, 1],
  [5000, 125],
])("%d nodes in %d racks each get a place of their own, in view", (count, racks) => {
  const layout = layOut(cluster(count, racks), 2, 1000, 600);
  expect(layout.height).toBeLessThanOrEqual(600);
  expect(layout.cells).toHaveLength(count);
  expect(
    layout.cells.filter((cell) => cell.x + layout.pitchX > 1000 || cellAt(layout, cell.x + 1, cell.y + 1) !== cell),
  ).toEqual([]);
});

test("the cell below is in the same column", () => {
  const layout = layOut(cluster(600, 1), 2, 1000, 600);
  const from = layout.cells[3];
  expect(cellInNextRow(layout, from, 1)).toMatchObject({ x: from.x, y: from.y + layout.pitchY });
  expect(cellInNextRow(layout, from, -1)).toBeUndefined();
});
