import { useEffect, useState } from "react";
import type { Run } from "../../engine/run";
import type { QueueSeries } from "../../generated/report";
import { useNavigation } from "../../state/navigation";
import { reportRunError } from "../../state/runs";
import { useDetail } from "../../state/snapshot";
import { type Span, useTime } from "../../state/time";
import type { Buckets } from "./paint";

export interface ChartSeries {
  buckets: Buckets;
  queues: QueueSeries[];
}

/** A request waits this long, so that a scroll or a resize sends only one. */
const debounceMs = 20;

/**
 * Asks the core for the series of queues or topologies, with one bucket for each pixel. They cover `over`, or else the
 * visible interval. The last answer stays until the next one comes.
 */
export function useSeries(run: Run, paths: string[], width: number, over?: Span): ChartSeries | undefined {
  const resource = useNavigation((navigation) => navigation.resource);
  const label = useNavigation((navigation) => navigation.label);
  const fromMs = useTime((time) => (over ?? time.span)[0]);
  const toMs = useTime((time) => (over ?? time.span)[1]);
  const closeUps = useDetail((detail) => detail.closeUps);
  const subject = JSON.stringify({ queues: paths, resource, label });
  const { summary, queues, timeMs } = run.report;
  const isKnown = Object.hasOwn(summary.utilization, resource) && (!label || queues[0]?.partitions?.[label]);
  const buckets = paths.length > 0 && isKnown ? width : 0;
  const [answer, setAnswer] = useState<ChartSeries & { subject: string }>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: after a close-up the same request has a finer answer.
  useEffect(() => {
    if (buckets === 0) return;
    let isCurrent = true;
    const timer = setTimeout(() => {
      run.worker.ask("series", { series: { ...JSON.parse(subject), buckets, fromMs, toMs } }).then(
        ({ queues, ...rest }) => isCurrent && setAnswer({ subject, queues, buckets: { ...rest, endMs: timeMs } }),
        (thrown) => reportRunError(run, thrown),
      );
    }, debounceMs);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [run, timeMs, subject, buckets, fromMs, toMs, closeUps]);
  return answer?.subject === subject && buckets > 0 ? answer : undefined;
}
