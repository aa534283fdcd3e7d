import { clamp } from "es-toolkit";
import { type PointerEvent, type ReactNode, type RefObject, useEffect, useState } from "react";
import { hover, moveCursor, pan, showAll, useTime, zoomBy, zoomTo } from "../../state/time";
import { formatMoment, roundTimes, timeStepFor } from "../../text/format";
import { useSize } from "./Canvas";
import { fractionOf } from "./paint";

/** A drag of fewer pixels than this counts as a click. */
const minDragPixels = 6;

function timeAt(element: Element, clientX: number): number {
  const [fromMs, toMs] = useTime.getState().span;
  const { left, width } = element.getBoundingClientRect();
  const roundToMs = timeStepFor(toMs - fromMs);
  return clamp(
    Math.round((fromMs + ((clientX - left) / width) * (toMs - fromMs)) / roundToMs) * roundToMs,
    fromMs,
    toMs,
  );
}

/** The wheel alone scrolls the list. A pinch gesture arrives as a wheel event with Ctrl. */
function onWheel(this: HTMLElement, event: WheelEvent): void {
  if (event.ctrlKey || event.metaKey) zoomBy(2 ** clamp(event.deltaY / 200, -1, 1), timeAt(this, event.clientX));
  else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX / this.clientWidth);
  else return;
  event.preventDefault();
}

interface Props {
  ref: RefObject<HTMLDivElement | null>;
  name: string;
  onPick?: (timeMs: number) => void;
  children: ReactNode;
}

/** A track's width stands for the visible interval. A click moves the cursor, and a drag zooms. */
export function Track({ ref, name, onPick, children }: Props) {
  const [drag, setDrag] = useState<{ x: number; fromMs: number; toMs: number }>();
  const span = useTime((time) => time.span);
  useEffect(() => {
    const element = ref.current;
    element?.addEventListener("wheel", onWheel, { passive: false });
    return () => element?.removeEventListener("wheel", onWheel);
  }, [ref]);
  const timeOf = (event: PointerEvent) => timeAt(event.currentTarget, event.clientX);
  const [fromMs = 0, toMs = 0] = drag ? [drag.fromMs, drag.toMs].sort((a, b) => a - b) : [];
  return (
    <div
      ref={ref}
      className="track"
      role="img"
      aria-label={name}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        setDrag({ x: event.clientX, fromMs: timeOf(event), toMs: timeOf(event) });
      }}
      onPointerMove={(event) => {
        hover(timeOf(event));
        if (drag) setDrag({ ...drag, toMs: timeOf(event) });
      }}
      onPointerUp={(event) => {
        setDrag(undefined);
        if (!drag) return;
        if (Math.abs(event.clientX - drag.x) >= minDragPixels) return zoomTo(fromMs, toMs);
        moveCursor(drag.fromMs);
        onPick?.(drag.fromMs);
      }}
      onPointerCancel={() => setDrag(undefined)}
      onPointerLeave={() => hover()}
      onDoubleClick={showAll}
    >
      {children}
      {drag && <div className="selection" style={between(fractionOf(span, fromMs), fractionOf(span, toMs))} />}
      <Marker kind="hoverMs" />
      <Marker kind="cursorMs" />
    </div>
  );
}

export const between = (from: number, to: number) => ({ left: `${100 * from}%`, right: `${100 * (1 - to)}%` });

function useFraction(kind: "cursorMs" | "hoverMs"): number | undefined {
  const fraction = useTime((time) => fractionOf(time.span, time[kind] ?? -1));
  return fraction >= 0 && fraction <= 1 ? fraction : undefined;
}

function Marker({ kind }: { kind: "cursorMs" | "hoverMs" }) {
  const fraction = useFraction(kind);
  return (
    fraction !== undefined && <div className="marker" data-kind={kind} style={{ translate: `${100 * fraction}%` }} />
  );
}

/** Returns round times that leave about 84 pixels for each label. */
export function ticksOf([fromMs, toMs]: readonly [number, number], width: number): number[] {
  const stepMs = roundTimes.find((ms) => (ms * width) / (toMs - fromMs) >= 84) ?? Infinity;
  const ticks = [];
  for (let ms = Math.ceil(fromMs / stepMs) * stepMs; ms <= toMs; ms += stepMs) ticks.push(ms);
  return ticks;
}

export function TimeAxis() {
  const [ref, { width }] = useSize<HTMLDivElement>();
  const span = useTime((time) => time.span);
  return (
    <div ref={ref} className="time-axis" aria-hidden>
      {ticksOf(span, width)
        .filter((ms) => (1 - fractionOf(span, ms)) * width > 7 * formatMoment(ms).length)
        .map((ms) => (
          <span key={ms} style={{ left: `${100 * fractionOf(span, ms)}%` }}>
            {formatMoment(ms)}
          </span>
        ))}
      <HoverLabel />
    </div>
  );
}

function HoverLabel() {
  const fraction = useFraction("hoverMs");
  const hoverMs = useTime((time) => time.hoverMs ?? 0);
  if (fraction === undefined) return null;
  return (
    <strong style={{ left: `${100 * fraction}%`, translate: `${-100 * fraction}%` }}>{formatMoment(hoverMs)}</strong>
  );
}

/** This is the heading of a table's column of tracks. */
export function TimeHeading({ name }: { name: string }) {
  return (
    <th scope="col" className="over-time">
      <span className="screen-reader-only">{name}</span>
      <TimeAxis />
    </th>
  );
}
