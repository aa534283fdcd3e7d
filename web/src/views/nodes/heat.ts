// This draws the heat map of the nodes.
import type { Node as ClusterNode, Occupancy } from "../../generated/report";
import { colour } from "../../state/theme";
import { formatAmount, unitOf } from "../../text/format";
import type { Pen } from "../chart/Canvas";
import type { Cell, Layout } from "./layout";

export interface Heat {
  layout: Layout;
  resource: string;
  resources: string[];
  stranded: Occupancy["stranded"];
}

export const strandedOn = (stranded: Occupancy["stranded"], { name }: ClusterNode, resource: string): number =>
  (Object.hasOwn(stranded, name) && stranded[name]?.[resource]) || 0;

const shareUsed = ({ used, capacity }: ClusterNode, resource: string) =>
  Math.min(1, (used[resource] ?? 0) / (capacity[resource] || 1));

function write(
  pen: Pen,
  text: string,
  x: number,
  y: number,
  room: number,
  tint: string,
  align: CanvasTextAlign = "left",
) {
  let fitted = text.slice(0, 80);
  while (fitted.length > 1 && pen.measureText(fitted).width > room) fitted = `${fitted.slice(0, -2)}…`;
  pen.fillStyle = colour(tint);
  pen.textAlign = align;
  pen.fillText(fitted, x, y);
}

export function drawHeat(pen: Pen, heat: Heat): void {
  const { layout } = heat;
  const { fontFamily } = getComputedStyle(pen.canvas);
  pen.font = `11px ${fontFamily}`;
  for (const { name, x, y, width } of layout.racks) write(pen, name, x, y + 14, width, "muted");
  for (const cell of layout.cells) (layout.isDetailed ? drawTile : drawSquare)(pen, cell, heat);
}

/** Opacity shows use, and a corner marks stranded resources, so that neither depends on hue alone. */
function drawSquare(pen: Pen, { node, x, y }: Cell, { layout, resource, stranded }: Heat): void {
  const side = layout.pitchX - Math.ceil(layout.pitchX / 16);
  const hasAny = Boolean(node.capacity[resource]);
  pen.fillStyle = colour(hasAny ? "border" : "sunken");
  pen.fillRect(x, y, side, side);
  pen.globalAlpha = shareUsed(node, resource);
  pen.fillStyle = colour("used");
  pen.fillRect(x, y, side, side);
  pen.globalAlpha = 1;
  if (strandedOn(stranded, node, resource) === 0) return;
  const corner = side > 20 ? side / 2 : side * 0.8;
  pen.fillStyle = colour("stranded");
  pen.beginPath();
  pen.moveTo(x + side - corner, y);
  pen.lineTo(x + side, y);
  pen.lineTo(x + side, y + corner);
  pen.fill();
}

function drawTile(pen: Pen, { node, x, y }: Cell, { layout, resource, resources, stranded }: Heat): void {
  const [width, height] = [layout.pitchX - 6, layout.pitchY - 6];
  const [left, room] = [x + 8, width - 16];
  pen.beginPath();
  pen.roundRect(x + 0.5, y + 0.5, width - 1, height - 1, 5);
  pen.fillStyle = colour("used");
  pen.globalAlpha = 0.2 * shareUsed(node, resource);
  pen.fill();
  pen.globalAlpha = 1;
  pen.strokeStyle = colour("border");
  pen.stroke();
  const plain = pen.font;
  pen.font = `600 ${plain}`;
  write(pen, node.name, left, y + 16, room, "text");
  pen.font = plain;
  resources
    .filter((name) => node.capacity[name])
    .forEach((name, i) => {
      const top = y + 32 + 24 * i;
      const usedWidth = room * shareUsed(node, name);
      const lost = strandedOn(stranded, node, name);
      write(pen, unitOf(name).replace(/^.*\//, ""), left, top, room / 2, "muted");
      const reading = lost ? `${formatAmount(lost, name)} idle` : formatAmount(node.used[name] ?? 0, name);
      write(pen, reading, left + room, top, room * 0.62, lost ? "warn" : "text", "right");
      pen.fillStyle = colour(lost ? "stranded" : "border");
      pen.fillRect(left, top + 4, room, 5);
      pen.fillStyle = colour("used");
      pen.fillRect(left, top + 4, usedWidth, 5);
    });
}
