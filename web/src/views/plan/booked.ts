// This converts reservations to values in a chart's buckets.
import type { Interval, Reservation } from "../../generated/report";
import type { Span } from "../../state/time";
import type { Buckets } from "../chart/paint";

export function bucketsOver([startMs, endMs]: Span, width: number): Buckets {
  return { startMs, endMs, stepMs: (endMs - startMs) / Math.max(width, 1) };
}

const middles = ({ startMs, endMs, stepMs }: Buckets): number[] =>
  Array.from({ length: Math.round((endMs - startMs) / stepMs) }, (_, i) => startMs + (i + 0.5) * stepMs);

const covers = ({ startMs, endMs }: Interval, timeMs: number): boolean => startMs <= timeMs && timeMs < endMs;

/** Returns the amount that is reserved in the middle of each bucket. */
export function booked(reservation: Reservation, resource: string, buckets: Buckets): number[] {
  const { allocations, arrivalMs, recurrenceMs, withdrawnMs = Infinity } = reservation;
  return middles(buckets).map((timeMs) => {
    const firstMs = recurrenceMs && timeMs > arrivalMs ? arrivalMs + ((timeMs - arrivalMs) % recurrenceMs) : timeMs;
    const held = timeMs < withdrawnMs ? allocations.find((each) => covers(each, firstMs)) : undefined;
    return held?.resources[resource] ?? 0;
  });
}

/** Returns a constant height inside an interval, and zero outside it. */
export function band(interval: Interval, height: number, buckets: Buckets): number[] {
  return middles(buckets).map((timeMs) => (covers(interval, timeMs) ? height : 0));
}
