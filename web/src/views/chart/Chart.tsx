import { type ReactNode, type RefObject, useCallback, useMemo } from "react";
import { useNavigation } from "../../state/navigation";
import { colour } from "../../state/theme";
import { useTime } from "../../state/time";
import { formatAmount, formatCount, unitOf } from "../../text/format";
import { LegendItem } from "../indicators";
import { Canvas, type Context2D, type Size } from "./Canvas";
import { fractionOf, type Layer, paint, valueAt } from "./paint";
import { TimeAxis, Track, ticksOf } from "./Track";

interface PlotProps {
  ref: RefObject<HTMLDivElement | null>;
  size: Size;
  name: string;
  layers: Layer[];
  /** This is the highest value that must be visible. */
  top: number;
  levels?: number[];
  onPick?: (timeMs: number) => void;
}

const headroom = 1.1;

/** Draws layers over the visible interval, with no axes. */
export function Plot({ ref, size, name, layers, top, levels, onPick }: PlotProps) {
  const span = useTime((time) => time.span);
  const draw = useCallback(
    (ctx: Context2D, { width, height }: Size) => {
      ctx.fillStyle = colour("grid");
      for (const ms of ticksOf(span, width)) ctx.fillRect(Math.floor(width * fractionOf(span, ms)), 0, 1, height);
      for (const level of levels ?? []) ctx.fillRect(0, Math.floor(height * (1 - level / top / headroom)), width, 1);
      paint(ctx, { width, height }, span, (top || 1) * headroom, layers);
    },
    [span, layers, top, levels],
  );
  return (
    <Track ref={ref} name={name} onPick={onPick}>
      <Canvas size={size} draw={draw} />
    </Track>
  );
}

/** Returns round amounts for an axis. For memory they are multiples of a power of two. */
function levelsOf(top: number, height: number, resource: string): number[] {
  const minimum = Math.max(1, (top * 26) / Math.max(height, 1));
  const decade = 10 ** Math.floor(Math.log10(minimum));
  const step =
    resource === "memory"
      ? 2 ** Math.ceil(Math.log2(minimum))
      : ([1, 2, 5].find((n) => n * decade >= minimum) ?? 10) * decade;
  return Array.from({ length: Math.floor((top * 1.04) / step) + 1 }, (_, i) => i * step);
}

/** Adds a title, axes and a legend to a plot. The legend shows the values under the pointer, or else at the cursor. */
export function Chart({ title, ...plot }: Omit<PlotProps, "levels"> & { title: ReactNode }) {
  const resource = useNavigation((navigation) => navigation.resource);
  const top = plot.top || 1;
  const { height } = plot.size;
  const levels = useMemo(() => levelsOf(top, height, resource), [top, height, resource]);
  return (
    <figure className="chart">
      <figcaption>
        <h2 className="clip">
          {title} <small>{unitOf(resource)}</small>
        </h2>
        <Legend layers={plot.layers} resource={resource} />
      </figcaption>
      <div className="levels" aria-hidden>
        {levels.map((level) => (
          <span key={level} style={{ bottom: `${(100 * level) / top / headroom}%` }}>
            {formatAmount(level, resource)}
          </span>
        ))}
      </div>
      <Plot {...plot} top={top} levels={levels} />
      <TimeAxis />
    </figure>
  );
}

function Legend({ layers, resource }: { layers: Layer[]; resource: string }) {
  const timeMs = useTime((time) => time.hoverMs ?? time.cursorMs);
  const ordered = [
    ...layers.filter(({ shape }) => shape === "area").reverse(),
    ...layers.filter(({ shape }) => shape !== "area"),
  ];
  return (
    <ul className="legend">
      {ordered.map(({ name, colour, shape, buckets, values }) => {
        const value = valueAt(buckets, values, timeMs);
        const reading = value === undefined ? "–" : formatAmount(value, resource);
        return (
          <li key={colour + shape}>
            <LegendItem colour={colour} shape={shape}>
              <span className="clip">{name}</span>
              <strong className="reading">
                {shape === "mark" ? formatCount(values.reduce((a, b) => a + b)) : reading}
              </strong>
            </LegendItem>
          </li>
        );
      })}
    </ul>
  );
}
