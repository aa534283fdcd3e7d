import "./nodes.css";
import { sumBy } from "es-toolkit";
import { type KeyboardEvent, type MouseEvent, useCallback, useMemo, useState } from "react";
import type { Run } from "../../engine/run";
import type { Node as ClusterNode } from "../../generated/report";
import { navigate, select, useNavigation, useSelected } from "../../state/navigation";
import { useSnapshot } from "../../state/snapshot";
import { counted, formatAmount, formatNamed, resourcesOf, unitOf } from "../../text/format";
import { Canvas, type Context2D, useSize } from "../chart/Canvas";
import { LegendItem } from "../indicators";
import { Search } from "../Search";
import { drawHeat, type Heat, strandedOn } from "./heat";
import { type Cell, cellAt, cellInNextRow, layOut } from "./layout";

export function Nodes({ run }: { run: Run }) {
  const snapshot = useSnapshot(run);
  const resource = useNavigation((navigation) => navigation.resource);
  const [search, setSearch] = useState("");
  const [ref, { width, height }] = useSize<HTMLDivElement>();
  const heat = useMemo((): Heat => {
    const wanted = search.trim().toLowerCase();
    const matches = ({ name, rack, label }: ClusterNode) =>
      `${name} ${rack} ${label ?? ""}`.toLowerCase().includes(wanted);
    const all = snapshot?.report.nodes ?? [];
    const resources = resourcesOf(run.report.summary.utilization);
    const layout = layOut(wanted ? all.filter(matches) : all, resources.length, width, height);
    return { layout, resource, resources, stranded: snapshot?.occupancy.stranded ?? {} };
  }, [run, snapshot, search, resource, width, height]);
  const { cells, racks } = heat.layout;
  return (
    <>
      <div className="toolbar">
        <Search name="Filter nodes" hint="Filter by name, rack or label" value={search} onChange={setSearch} />
        <small>
          {counted(cells.length, "node")} in {counted(racks.length, "rack")}
        </small>
        <p className="legend push">
          <span className="legend-item">
            0% <span className="heat-scale" /> 100% of {unitOf(resource)} used
          </span>
        </p>
      </div>
      <div className="scroller heat" ref={ref}>
        {cells.length > 0 ? (
          <HeatMap heat={heat} width={width} />
        ) : (
          snapshot && <p className="empty">No node matches.</p>
        )}
      </div>
      <Stranded heat={heat} />
    </>
  );
}

function Stranded({ heat: { layout, resources, stranded } }: { heat: Heat }) {
  const totals = resources
    .map((name) => [name, sumBy(layout.cells, ({ node }) => strandedOn(stranded, node, name))] as const)
    .filter(([, total]) => total > 0);
  return (
    <p className="toolbar legend" data-testid="stranded">
      <LegendItem colour="stranded" shape="corner">
        <strong>Stranded:</strong>
      </LegendItem>
      {totals.length === 0 && "nothing"}
      {totals.map(([resource, total]) => (
        <button key={resource} type="button" className="link" onClick={() => navigate({ resource })}>
          {formatNamed(total, resource)}
        </button>
      ))}
      <span className="push">This is free but cannot be used, because the node has run out of another resource.</span>
    </p>
  );
}

function HeatMap({ heat, width }: { heat: Heat; width: number }) {
  const { layout, resource } = heat;
  const selected = useSelected("node");
  const [hovered, setHovered] = useState<string>();
  const draw = useCallback((ctx: Context2D) => drawHeat(ctx, heat), [heat]);
  const find = (name?: string) => layout.cells.find(({ node }) => node.name === name);
  const [chosen, pointed] = [find(selected), find(hovered)];
  const choose = (cell?: Cell) => cell && select({ kind: "node", name: cell.node.name });
  const under = ({ clientX, clientY, currentTarget }: MouseEvent) => {
    const { left, top } = currentTarget.getBoundingClientRect();
    return cellAt(layout, clientX - left, clientY - top);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const [across, down] =
      ({ ArrowLeft: [-1], ArrowRight: [1], ArrowUp: [0, -1], ArrowDown: [0, 1] } as const)[event.key] ?? [];
    if (across === undefined) return;
    event.preventDefault();
    if (!chosen) choose(layout.cells[0]);
    else choose(down ? cellInNextRow(layout, chosen, down) : layout.cells[layout.cells.indexOf(chosen) + across]);
  };
  const gap = layout.isDetailed ? 6 : Math.ceil(layout.pitchX / 16);
  return (
    <div
      role="application"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys choose among the canvas's nodes.
      tabIndex={0}
      aria-label="Heat map of the nodes. The arrow keys choose one."
      onKeyDown={onKeyDown}
      onClick={(event) => choose(under(event))}
      onPointerMove={(event) => setHovered(under(event)?.node.name)}
      onPointerLeave={() => setHovered(undefined)}
    >
      <Canvas size={{ width, height: layout.height }} draw={draw} />
      {chosen && (
        <div
          key={selected}
          ref={reveal}
          className="outline"
          style={{ left: chosen.x, top: chosen.y, width: layout.pitchX - gap, height: layout.pitchY - gap }}
        />
      )}
      {pointed && !layout.isDetailed && (
        <p
          className="tip"
          style={{ left: pointed.x, top: pointed.y, translate: `${(-100 * pointed.x) / width}% -110%` }}
        >
          <strong>{pointed.node.name}</strong> {formatAmount(pointed.node.used[resource] ?? 0, resource)} of{" "}
          {formatNamed(pointed.node.capacity[resource] ?? 0, resource)}
        </p>
      )}
    </div>
  );
}

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });
