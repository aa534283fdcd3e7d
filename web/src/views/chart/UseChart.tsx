import "uplot/dist/uPlot.min.css";
import "./chart.css";
import { useEffect, useRef, useSyncExternalStore } from "react";
import type { Series } from "../../core/report";
import type { Run } from "../../state/workspace";
import { drawUse } from "./plot";

const dark = matchMedia("(prefers-color-scheme: dark)");

function watchTheme(onChange: () => void): () => void {
  dark.addEventListener("change", onChange);
  return () => dark.removeEventListener("change", onChange);
}

interface Props {
  run: Run;
  series: Series;
  resource: string;
  fit: boolean;
  name: string;
}

function Chart({ run, series, resource, fit, name }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (frame.current) return drawUse(frame.current, run, series, resource, fit);
  }, [run, series, resource, fit]);
  return <div ref={frame} className="chart" role="img" aria-label={`Use of ${resource} in ${name} over time`} />;
}

/** A canvas does not follow the style sheet, so a change of theme draws it anew. */
export function UseChart(props: Props) {
  return <Chart key={String(useSyncExternalStore(watchTheme, () => dark.matches))} {...props} />;
}
