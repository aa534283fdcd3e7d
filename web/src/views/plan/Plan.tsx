import "./plan.css";
import { useMemo, useState } from "react";
import type { Run } from "../../engine/run";
import type { Reservation } from "../../generated/report";
import { useNavigation } from "../../state/navigation";
import { useReportAtCursor } from "../../state/snapshot";
import { useTime } from "../../state/time";
import { formatMoment } from "../../text/format";
import { useSize } from "../chart/Canvas";
import { Chart, Plot } from "../chart/Chart";
import { highest, hues, type Layer, sum } from "../chart/paint";
import { TimeHeading } from "../chart/Track";
import { useSeries } from "../chart/useSeries";
import { Cause, LegendItem, StateBadge } from "../indicators";
import { RowName, Table } from "../Table";
import { band, booked, bucketsOver } from "./booked";

export default function Plan({ run }: { run: Run }) {
  const all = useMemo(() => run.report.reservations ?? [], [run]);
  const report = useReportAtCursor(run);
  const now = useMemo(() => new Map(report.reservations?.map((each) => [each.name, each])), [report]);
  const [chosen, choose] = useState<string>();
  const shown = all.find(({ name }) => name === chosen) ?? all.find(({ reason }) => reason) ?? all[0];
  const queue = shown?.queue;
  const members = useMemo(() => all.filter((each) => each.queue === queue && each.accepted), [all, queue]);
  if (!shown) return <p className="empty">No reservation was submitted.</p>;
  return (
    <>
      <PlanChart run={run} path={shown.queue} members={members} />
      <Table
        name="Reservations"
        columns="minmax(100px, 1.2fr) minmax(150px, 1.8fr) minmax(140px, 4fr)"
        head={
          <>
            <th scope="col">Reservation</th>
            <th scope="col">At the cursor</th>
            <TimeHeading name="Booked and used over time" />
          </>
        }
        items={all}
        keyOf={({ name }) => name}
        rowHeight={46}
        selected={shown.name}
        emptyText=""
      >
        {(each) => (
          <Cells
            run={run}
            reservation={each}
            now={now.get(each.name)}
            colour={colourOf(members.indexOf(each))}
            onChoose={() => choose(each.name)}
          />
        )}
      </Table>
      <p className="plan-details" aria-live="polite">
        <strong>{shown.name}</strong> asks for room in {shown.queue} between {formatMoment(shown.arrivalMs)} and{" "}
        {formatMoment(shown.deadlineMs)}
        {shown.recurrenceMs ? `, every ${formatMoment(shown.recurrenceMs)}` : ""}
        {shown.reason ? `; ${shown.reason.message}.` : "."}
      </p>
      <p className="toolbar legend">
        <LegendItem colour="running">Arrival to deadline</LegendItem>
        <LegendItem colour="hue-0">Booked</LegendItem>
        <LegendItem colour="text" shape="line">
          Used
        </LegendItem>
        <LegendItem colour="bad">No room</LegendItem>
      </p>
    </>
  );
}

const colourOf = (index: number): string => (index >= 0 && index < hues ? `hue-${index}` : "idle");

/** Stacks the reservations of one plan, and draws what its queue really used over them. */
function PlanChart({ run, path, members }: { run: Run; path: string; members: Reservation[] }) {
  const [ref, size] = useSize<HTMLDivElement>();
  const resource = useNavigation((navigation) => navigation.resource);
  const span = useTime((time) => time.span);
  const exists = run.report.queues.some((queue) => queue.path === path);
  const series = useSeries(run, exists ? [path] : [], size.width);
  const stack = useMemo(() => {
    const buckets = bucketsOver(span, size.width);
    const groups = [...members.slice(0, hues).map((each) => [each]), members.slice(hues)];
    let heights: number[] = [];
    const layers = groups.flatMap((group, index): Layer[] => {
      if (!group[0]) return [];
      const values = group.reduce((total: number[], each) => sum(booked(each, resource, buckets), total), []);
      heights = sum(values, heights);
      const name = index < hues ? group[0].name : "others";
      return [{ name, colour: colourOf(index), shape: "area", buckets, values, heights }];
    });
    return layers.reverse();
  }, [members, resource, span, size.width]);
  const layers = useMemo((): Layer[] => {
    const own = series?.queues[0];
    if (!own) return stack;
    const { buckets } = series;
    return [
      ...stack,
      { name: "Plan's size", colour: "max", shape: "dash", buckets, values: own.steadyFairShare ?? own.guaranteed },
      { name: "Used", colour: "text", shape: "line", buckets, values: own.used },
    ];
  }, [stack, series]);
  const top = highest(...layers.map(({ values, heights = values }) => heights));
  const title = `Plan of ${path}`;
  return <Chart ref={ref} size={size} title={title} name={`${title}, over time`} layers={layers} top={top} />;
}

interface CellsProps {
  run: Run;
  reservation: Reservation;
  now?: Reservation;
  colour: string;
  onChoose: () => void;
}

function Cells({ run, reservation, now, colour, onChoose }: CellsProps) {
  const [ref, size] = useSize<HTMLDivElement>();
  const resource = useNavigation((navigation) => navigation.resource);
  const span = useTime((time) => time.span);
  const { name, user, leaf } = reservation;
  const series = useSeries(run, leaf ? [leaf] : [], size.width);
  const [layers, top] = useMemo((): [Layer[], number] => {
    const { arrivalMs, deadlineMs, full } = reservation;
    const buckets = bucketsOver(span, size.width);
    const area = (colour: string, values: number[]): Layer => ({ name, colour, shape: "area", buckets, values });
    const held = booked(reservation, resource, buckets);
    const used = series?.queues[0]?.used;
    const top = 1.15 * highest(held, used, [1]);
    const layers = [area("running", band({ startMs: arrivalMs, endMs: deadlineMs }, top, buckets)), area(colour, held)];
    if (full) layers.push(area("bad", band(full, top / 4, buckets)));
    if (used) layers.push({ name, colour: "text", shape: "line", buckets: series.buckets, values: used });
    return [layers, top];
  }, [reservation, name, colour, resource, span, size.width, series]);
  return (
    <>
      <th scope="row" className="reservation-name">
        <RowName name={name} onClick={onChoose} />
        <small className="clip">{user}</small>
      </th>
      <td className="row">
        <StateBadge state={now?.state} />
        {now?.reason && now.state !== "deleted" && <Cause code={now.reason.code} />}
      </td>
      <td className="over-time">
        <Plot ref={ref} size={size} name={`${name} over time`} layers={layers} top={top} onPick={onChoose} />
      </td>
    </>
  );
}
