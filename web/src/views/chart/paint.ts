// This draws series on a canvas. Every chart is a list of layers, which are painted in order.
import type { QueueSeries, Series } from "../../generated/report";
import { colour } from "../../state/theme";
import type { Span } from "../../state/time";
import type { Shape } from "../indicators";
import type { Context2D, Size } from "./Canvas";

/** These are the buckets of a series. The last one may be shorter, because the run ends in it. */
export type Buckets = Pick<Series, "startMs" | "stepMs"> & { endMs: number };

export interface Layer {
  name: string;
  colour: string;
  shape: Shape;
  buckets: Buckets;
  values: number[];
  /** If the layer is stacked on others, these are drawn instead of its values. */
  heights?: number[];
}

export const fractionOf = ([fromMs, toMs]: Span, timeMs: number): number => (timeMs - fromMs) / (toMs - fromMs);

export function valueAt(
  { startMs, stepMs, endMs }: Buckets,
  values: number[] | undefined,
  timeMs: number,
): number | undefined {
  const bucket = Math.floor((Math.min(timeMs, endMs - 1) - startMs) / stepMs);
  return timeMs > endMs ? undefined : values?.[bucket];
}

export const sum = (a: number[], b: number[] = []): number[] => a.map((value, i) => value + (b[i] ?? 0));
export const highest = (...lists: (number[] | undefined)[]): number =>
  Math.max(0, ...lists.flatMap((list) => list ?? []));

const dashes: Partial<Record<Shape, number[]>> = { dash: [5, 4], dot: [2, 3] };

/** `top` is the value at the canvas's upper edge. */
export function paint(ctx: Context2D, { width, height }: Size, span: Span, top: number, layers: Layer[]): void {
  for (const { colour: colourName, shape, buckets, values, heights = values } of layers) {
    const x = (i: number) => width * fractionOf(span, Math.min(buckets.startMs + i * buckets.stepMs, buckets.endMs));
    const y = (value: number) => Math.max(-2, height - (height * value) / top);
    ctx.fillStyle = ctx.strokeStyle = colour(colourName);
    ctx.beginPath();
    heights.forEach((value, i) => {
      if (shape === "mark" && value > 0) {
        ctx.moveTo(x(i) - 4, 0);
        ctx.lineTo(x(i) + 4, 0);
        ctx.lineTo(x(i), 7);
      } else if (shape !== "mark" && (value !== heights[i - 1] || i === 0)) {
        ctx.lineTo(x(i), y(heights[i - 1] ?? value));
        ctx.lineTo(x(i), y(value));
      }
    });
    if (shape !== "mark") ctx.lineTo(x(heights.length), y(heights.at(-1) ?? 0));
    if (shape === "area") {
      ctx.lineTo(x(heights.length), height);
      ctx.lineTo(x(0), height);
    }
    ctx.lineWidth = 1.5;
    ctx.setLineDash(dashes[shape] ?? []);
    if (shape === "area" || shape === "mark") ctx.fill();
    else ctx.stroke();
  }
}

/** Returns the layers for one queue's use and limits. Demand is drawn behind use, and is cut off at the top. */
export function limitLayers(buckets: Buckets, q: QueueSeries, isFair: boolean): Layer[] {
  const layer = (name: string, colourName: string, shape: Shape, values?: number[]): Layer[] =>
    values?.some((value) => value > 0) ? [{ name, colour: colourName, shape, buckets, values }] : [];
  return [
    ...layer("Demand", "pending", "area", sum(q.used, q.pending)),
    ...layer("Used", "used-fill", "area", q.used),
    ...layer("Maximum", "max", "line", q.max),
    ...layer(isFair ? "Minimum" : "Guarantee", "text", "dash", q.guaranteed),
    ...layer("Steady share", "fair", "dot", q.steadyFairShare),
    ...layer("Fair share", "fair", "line", q.fairShare),
    ...layer("Preemptions", "bad", "mark", q.preempted),
  ];
}

export const hues = 7;

/** Stacks the use of several queues, with the first at the bottom. */
export function stackOf(buckets: Buckets, parts: QueueSeries[], nameOf: (path: string) => string): Layer[] {
  let below: number[] = [];
  const layers = parts.map(({ path, used }, i): Layer => {
    below = sum(used, below);
    return {
      name: nameOf(path),
      colour: i < hues ? `hue-${i}` : "idle",
      shape: "area",
      buckets,
      values: used,
      heights: below,
    };
  });
  return layers.reverse();
}
