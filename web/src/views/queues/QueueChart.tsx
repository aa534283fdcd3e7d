import { useMemo } from "react";
import type { Run } from "../../engine/run";
import { useNavigation } from "../../state/navigation";
import { useSize } from "../chart/Canvas";
import { Chart } from "../chart/Chart";
import { highest, hues, type Layer, limitLayers, stackOf } from "../chart/paint";
import { useSeries } from "../chart/useSeries";
import { largestChildren, partitionOf, shortName } from "./tree";

/** Returns the queue to chart, and its children that get a colour. It is the selected queue, or else the root. */
export function useCharted(run: Run, selected = "root"): { path: string; stacked: string[] } {
  const resource = useNavigation((navigation) => navigation.resource);
  const label = useNavigation((navigation) => navigation.label);
  return useMemo(() => {
    const sizes = new Map(run.report.queues.map((q) => [q.path, partitionOf(q, label)?.meanUsed[resource] ?? 0]));
    for (const path of run.timeline.departed ?? []) sizes.set(path, 0);
    const path = sizes.has(selected) ? selected : "root";
    return { path, stacked: largestChildren(sizes, path, hues) };
  }, [run, selected, resource, label]);
}

/** Draws a parent's use, stacked by child, or a leaf's use and demand. */
export function QueueChart({ run, path, stacked }: { run: Run; path: string; stacked: string[] }) {
  const [ref, size] = useSize<HTMLDivElement>();
  const series = useSeries(run, [path, ...stacked], size.width);
  const [layers, top] = useMemo((): [Layer[], number] => {
    const [whole, ...parts] = series?.queues ?? [];
    if (!series || !whole) return [[], 0];
    const { buckets } = series;
    const own = limitLayers(buckets, whole, run.report.scheduler === "fair");
    const top = highest(whole.used, whole.max);
    if (parts.length === 0) return [own, top];
    const stack = stackOf(buckets, parts, shortName);
    const rest = whole.used.map((used, i) => Math.max(0, used - (stack[0]?.heights?.[i] ?? 0)));
    // The means are rounded, so a little is always left over.
    if (highest(rest) > 0.1)
      stack.unshift({ name: "others", colour: "idle", shape: "area", buckets, values: rest, heights: whole.used });
    const isShown = ({ shape, colour }: Layer) =>
      shape !== "area" && (path !== "root" || shape === "mark" || colour === "max");
    return [[...stack, ...own.filter(isShown)], top];
  }, [series, run, path]);
  const title = stacked.length > 0 ? `Use of ${path}, by queue` : `Use of ${path}`;
  return <Chart ref={ref} size={size} title={title} name={`${title}, over time`} layers={layers} top={top} />;
}
