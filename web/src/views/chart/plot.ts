import uPlot from "uplot";
import type { Series } from "../../core/report";
import { hover, showMoment, useViewpoint, zoomTo } from "../../state/viewpoint";
import type { Run } from "../../state/workspace";
import { formatAmount, formatMoment, grainOf, roundTimes } from "../../text/format";
import { ceilingOf, columnsOf } from "./use";

const powersOfTwo = Array.from({ length: 53 }, (_, i) => 2 ** i);
const roundCounts = Array.from({ length: 16 }, (_, i) => [1, 2, 5].map((n) => n * 10 ** i)).flat();
/** A shorter drag, in pixels, is a click. */
const leastDrag = 6;

/** Draws one queue's use inside frame, and returns the function that removes it. */
export function drawUse(frame: HTMLElement, run: Run, series: Series, resource: string, fit: boolean): () => void {
  const style = getComputedStyle(frame);
  const colour = (name: string) => style.getPropertyValue(`--${name}`);
  const columns = columnsOf(series, run.report.timeMs);
  const top = ceilingOf(columns, fit) * 1.12;
  const steps = { paths: uPlot.paths.stepped?.({ align: 1 }), points: { show: false } };
  const axis = {
    stroke: colour("muted"),
    font: `11px ${style.fontFamily}`,
    grid: { stroke: colour("grid"), width: 1 },
    ticks: { show: false },
    gap: 4,
  };
  const plot = new uPlot(
    {
      width: frame.clientWidth,
      height: frame.clientHeight,
      padding: [4, 20, 0, 0],
      legend: { show: false },
      cursor: { x: false, y: false, points: { show: false }, drag: { setScale: false, dist: leastDrag } },
      scales: { x: { time: false }, y: { range: [0, top] } },
      axes: [
        { ...axis, size: 22, space: 76, incrs: roundTimes, values: (_, times) => times.map(formatMoment) },
        {
          ...axis,
          size: 58,
          space: 18,
          incrs: resource === "memory" ? powersOfTwo : roundCounts,
          values: (_, amounts) => amounts.map((amount) => formatAmount(amount, resource)),
        },
      ],
      series: [
        {},
        { ...steps, width: 0, fill: colour("pending-fill") },
        { ...steps, width: 1, stroke: colour("used"), fill: colour("used-fill") },
        { ...steps, width: 1.5, stroke: colour("max") },
        { ...steps, width: 1.5, stroke: colour("guaranteed"), dash: [5 * uPlot.pxRatio, 4 * uPlot.pxRatio] },
      ],
      plugins: [sharedTime(run)],
    },
    columns,
    frame,
  );
  const resizing = new ResizeObserver(() => plot.setSize({ width: frame.clientWidth, height: frame.clientHeight }));
  resizing.observe(frame);
  return () => {
    resizing.disconnect();
    plot.destroy();
  };
}

/** Ties a chart to the viewpoint, so that all charts have one pointer, one moment and one zoom. */
function sharedTime(run: Run): uPlot.Plugin {
  const marker = (className: string) => Object.assign(document.createElement("div"), { className, hidden: true });
  const pointer = marker("marker pointer");
  const moment = marker("marker moment");
  const span = () => useViewpoint.getState().zoom ?? ([0, run.report.timeMs] as const);

  function timeAt(plot: uPlot, left: number): number {
    const [fromMs, toMs] = span();
    const grain = grainOf(toMs - fromMs);
    return Math.min(Math.max(0, Math.round(plot.posToVal(left, "x") / grain) * grain), run.report.timeMs);
  }

  function place(element: HTMLElement, timeMs?: number): void {
    const [fromMs, toMs] = span();
    element.hidden = timeMs === undefined || timeMs < fromMs || timeMs > toMs;
    if (timeMs === undefined) return;
    const share = (timeMs - fromMs) / (toMs - fromMs);
    element.style.left = `${100 * share}%`;
    element.dataset.time = formatMoment(timeMs);
    element.dataset.side = share > 0.75 ? "left" : "right";
  }

  function follow(plot: uPlot): void {
    const [min, max] = span();
    if (plot.scales.x?.min !== min || plot.scales.x.max !== max) plot.setScale("x", { min, max });
    place(pointer, useViewpoint.getState().hoverMs);
    place(moment, useViewpoint.getState().momentMs);
  }

  let unsubscribe: (() => void) | undefined;
  return {
    hooks: {
      init(plot) {
        const timeOf = (event: MouseEvent) => timeAt(plot, event.clientX - plot.over.getBoundingClientRect().left);
        plot.over.append(moment, pointer);
        plot.over.addEventListener("pointermove", (event) => hover(timeOf(event)));
        plot.over.addEventListener("pointerleave", () => hover());
        // uPlot swallows the click that ends a drag.
        plot.over.addEventListener("click", (event) => {
          hover();
          void showMoment(run, timeOf(event));
        });
        plot.over.addEventListener("dblclick", () => zoomTo());
        unsubscribe = useViewpoint.subscribe(() => follow(plot));
      },
      ready: follow,
      setSelect(plot) {
        const { left, width } = plot.select;
        const [fromMs, toMs] = [timeAt(plot, left), timeAt(plot, left + width)];
        plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
        if (toMs > fromMs) zoomTo([fromMs, toMs]);
      },
      destroy: () => unsubscribe?.(),
    },
  };
}
