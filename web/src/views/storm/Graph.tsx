import { graphlib, layout } from "@dagrejs/dagre";
import { useMemo } from "react";
import type { Component } from "../../generated/report";
import { LegendItem } from "../indicators";
import { formatAmounts, formatShared, hueOf, isSystem } from "./amounts";

const box = { width: 240, height: 52 };
/** With more components than this, the layout would block the page. */
const maxComponents = 80;

function arrange(components: Component[]) {
  const graph = new graphlib.Graph().setGraph({ ranksep: 26, nodesep: 14, marginx: 2, marginy: 2 });
  const ids = new Map(components.map(({ name }, i) => [name, String(i)]));
  for (const id of ids.values()) graph.setNode(id, { ...box });
  for (const [i, { inputs = [] }] of components.entries()) {
    for (const input of inputs) if (ids.has(input)) graph.setEdge(ids.get(input) as string, String(i), {});
  }
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  const points = (edge: { points: { x: number; y: number }[] }) => edge.points.map(({ x, y }) => `${x},${y}`).join(" ");
  return {
    size: { width: Math.max(0, width), height: Math.max(0, height) },
    places: components.map((component, i) => ({ component, ...(graph.node(String(i)) as { x: number; y: number }) })),
    streams: graph.edges().map((edge) => points(graph.edge(edge))),
  };
}

const describeInputs = (inputs?: string[]) => (inputs ? `It reads from ${inputs.join(", ")}.` : "It is a spout.");

interface Props {
  components: Component[];
  highlighted?: string;
  onHighlight: (component?: string) => void;
}

/** Draws spouts, bolts and their streams. Choosing a component highlights its executors in the placement. */
export function Graph({ components, highlighted, onHighlight }: Props) {
  const own = useMemo(() => components.filter(({ name }) => !isSystem(name)), [components]);
  const { size, places, streams } = useMemo(() => arrange(own.slice(0, maxComponents)), [own]);
  return (
    <section className="scroller graph" aria-label="Graph">
      {own.length > maxComponents && (
        <small>
          The first {maxComponents} of {own.length} components
        </small>
      )}
      <div style={size}>
        <svg {...size} aria-hidden>
          <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
            <path d="M0 0 8 4 0 8z" />
          </marker>
          {streams.map((points) => (
            <polyline key={points} points={points} markerEnd="url(#arrow)" />
          ))}
        </svg>
        {places.map(({ component: { name, inputs, executors, requested }, x, y }) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === highlighted}
            title={`Each executor asks for ${formatAmounts(requested)}. ${describeInputs(inputs)}`}
            style={{ ...box, left: x - box.width / 2, top: y - box.height / 2 }}
            onClick={() => onHighlight(name === highlighted ? undefined : name)}
          >
            <span className="row">
              <LegendItem colour={hueOf(components, name)}>
                <span className="clip">{name}</span> <small>×{executors}</small>
              </LegendItem>
              <small className="push">{formatShared(requested)}</small>
            </span>
            <small className="clip">{formatAmounts(requested)}</small>
          </button>
        ))}
      </div>
    </section>
  );
}
