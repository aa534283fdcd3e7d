// This draws the heat map of the nodes.
import type { Node as ClusterNode, Occupancy } from "../../generated/report";
import { colour } from "../../state/theme";
import { formatAmount, unitOf } from "../../text/format";
import type { Context2D } from "../chart/Canvas";
import type { Cell, Layout } from "./layout";

export interface Heat {
  layout: Layout;
  resource: string;
  resources: string[];
  stranded: Occupancy["stranded"];
}

export const strandedOn = (stranded: Occupancy["stranded"], { name }: ClusterNode, resource: string): number =>
  (Object.hasOwn(stranded, name) && stranded[name]?.[resource]) || 0;

const fractionUsed = ({ used, capacity }: ClusterNode, resource: string) =>
  Math.min(1, (used[resource] ?? 0) / (capacity[resource] || 1));

function drawText(
  ctx: Context2D,
  text: string,
  x: number,
  y: number,
  maxWidth: number,
  colourName: string,
  align: CanvasTextAlign = "left",
) {
  let fitted = text.slice(0, 80);
  while (fitted.length > 1 && ctx.measureText(fitted).width > maxWidth) fitted = `${fitted.slice(0, -2)}…`;
  ctx.fillStyle = colour(colourName);
  ctx.textAlign = align;
  ctx.fillText(fitted, x, y);
}

export function drawHeat(ctx: Context2D, heat: Heat): void {
  const { layout } = heat;
  const { fontFamily } = getComputedStyle(ctx.canvas);
  ctx.font = `11px ${fontFamily}`;
  for (const { name, x, y, width } of layout.racks) drawText(ctx, name, x, y + 14, width, "muted");
  for (const cell of layout.cells) (layout.isDetailed ? drawTile : drawSquare)(ctx, cell, heat);
}

/** Opacity shows use, and a corner marks stranded resources, so that neither depends on hue alone. */
function drawSquare(ctx: Context2D, { node, x, y }: Cell, { layout, resource, stranded }: Heat): void {
  const side = layout.pitchX - Math.ceil(layout.pitchX / 16);
  const hasAny = Boolean(node.capacity[resource]);
  ctx.fillStyle = colour(hasAny ? "border" : "sunken");
  ctx.fillRect(x, y, side, side);
  ctx.globalAlpha = fractionUsed(node, resource);
  ctx.fillStyle = colour("used");
  ctx.fillRect(x, y, side, side);
  ctx.globalAlpha = 1;
  if (strandedOn(stranded, node, resource) === 0) return;
  const corner = side > 20 ? side / 2 : side * 0.8;
  ctx.fillStyle = colour("stranded");
  ctx.beginPath();
  ctx.moveTo(x + side - corner, y);
  ctx.lineTo(x + side, y);
  ctx.lineTo(x + side, y + corner);
  ctx.fill();
}

function drawTile(ctx: Context2D, { node, x, y }: Cell, { layout, resource, resources, stranded }: Heat): void {
  const [width, height] = [layout.pitchX - 6, layout.pitchY - 6];
  const [left, maxWidth] = [x + 8, width - 16];
  ctx.beginPath();
  ctx.roundRect(x + 0.5, y + 0.5, width - 1, height - 1, 5);
  ctx.fillStyle = colour("used");
  ctx.globalAlpha = 0.2 * fractionUsed(node, resource);
  ctx.fill();
  ctx.globalAlpha = 1;
  ctx.strokeStyle = colour("border");
  ctx.stroke();
  const plain = ctx.font;
  ctx.font = `600 ${plain}`;
  drawText(ctx, node.name, left, y + 16, maxWidth, "text");
  ctx.font = plain;
  resources
    .filter((name) => node.capacity[name])
    .forEach((name, i) => {
      const top = y + 32 + 24 * i;
      const usedWidth = maxWidth * fractionUsed(node, name);
      const strandedAmount = strandedOn(stranded, node, name);
      drawText(ctx, unitOf(name).replace(/^.*\//, ""), left, top, maxWidth / 2, "muted");
      const reading = strandedAmount
        ? `${formatAmount(strandedAmount, name)} idle`
        : formatAmount(node.used[name] ?? 0, name);
      drawText(ctx, reading, left + maxWidth, top, maxWidth * 0.62, strandedAmount ? "warn" : "text", "right");
      ctx.fillStyle = colour(strandedAmount ? "stranded" : "border");
      ctx.fillRect(left, top + 4, maxWidth, 5);
      ctx.fillStyle = colour("used");
      ctx.fillRect(left, top + 4, usedWidth, 5);
    });
}
