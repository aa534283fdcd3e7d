// This decides where the heat map puts each node. Racks are blocks that wrap like words in a paragraph.
import { minBy } from "es-toolkit";
import type { Node as ClusterNode } from "../../generated/report";

export interface Cell {
  node: ClusterNode;
  x: number;
  y: number;
}

export interface Layout {
  /** This is the distance from one cell's corner to the next, including the gap. */
  pitchX: number;
  pitchY: number;
  /** This is true if a cell has room for a name, and for a bar for each resource. */
  isDetailed: boolean;
  racks: { name: string; count: number; x: number; y: number; width: number }[];
  cells: Cell[];
  height: number;
}

const pitches = [200, 168, 144, 124, 64, 48, 36, 28, 22, 17, 14, 12, 10, 8, 7, 6];
const titleHeight = 20;
const rackGap = 12;
const minRackWidth = 60;

/** Uses the largest cells with which all racks fit in view. If none fit, it uses the smallest. */
export function layOut(nodes: ClusterNode[], resources: number, width: number, height: number): Layout {
  const racks = new Map<string, ClusterNode[]>();
  for (const node of nodes) {
    const members = racks.get(node.rack) ?? [];
    racks.set(node.rack, members);
    members.push(node);
  }
  const flow = (pitchX: number): Layout => {
    const isDetailed = pitchX > 100;
    const pitchY = isDetailed ? 34 + 24 * resources : pitchX;
    const layout: Layout = { pitchX, pitchY, isDetailed, racks: [], cells: [], height: 0 };
    const across = Math.max(1, Math.floor(width / pitchX));
    let [x, y] = [0, 0];
    for (const [name, { length: count }] of racks) {
      const columns = Math.min(
        across,
        count,
        racks.size === 1 || isDetailed ? across : Math.ceil(Math.sqrt(2.5 * count)),
      );
      const rackWidth = Math.max(columns * pitchX, minRackWidth);
      if (x > 0 && x + rackWidth > width) [x, y] = [0, layout.height + rackGap / 2];
      layout.racks.push({ name, count, x, y, width: rackWidth });
      layout.height = Math.max(layout.height, y + titleHeight + Math.ceil(count / columns) * pitchY);
      x += rackWidth + rackGap;
    }
    return layout;
  };
  const layout = flow(pitches.find((pitch) => flow(pitch).height <= height) ?? 6);
  layout.cells = layout.racks.flatMap((rack) => {
    const members = racks.get(rack.name) ?? [];
    const columns = Math.max(1, Math.floor(rack.width / layout.pitchX));
    return members.map((node, i) => ({
      node,
      x: rack.x + (i % columns) * layout.pitchX,
      y: rack.y + titleHeight + Math.floor(i / columns) * layout.pitchY,
    }));
  });
  return layout;
}

export function cellAt({ cells, pitchX, pitchY }: Layout, x: number, y: number): Cell | undefined {
  return cells.find((cell) => x >= cell.x && x < cell.x + pitchX && y >= cell.y && y < cell.y + pitchY);
}

/** Returns the nearest cell in the row above or below, in any rack. */
export function cellInNextRow({ cells }: Layout, from: Cell, direction: 1 | -1): Cell | undefined {
  const distance = ({ x, y }: Cell) => 1000 * Math.abs(y - from.y) + Math.abs(x - from.x);
  const beyond = cells.filter(({ y }) => (y - from.y) * direction > 0);
  return minBy(beyond, distance);
}
