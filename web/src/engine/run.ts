import type { Progress } from "../generated/core";
import type { Occupancy, Report, Timeline } from "../generated/report";
import type { Inputs } from "../state/files";
import type { Channel } from "./channel";

/** A finished run. Its channel answers for any moment of it. */
export interface Run {
  inputs: Inputs;
  /** The queues of a trace's jobs, if a comparison has chosen them. */
  traceQueues?: string[];
  channel: Channel;
  report: Report;
  timeline: Timeline;
  wallMs: number;
}

export interface Moment {
  report: Report;
  occupancy: Occupancy;
  /** The node whose containers the occupancy lists. */
  node?: string;
}

export async function simulate(
  channel: Channel,
  inputs: Inputs,
  onProgress: (p?: Progress) => void,
  traceQueues?: string[],
): Promise<Run> {
  await channel.ready();
  const start = performance.now();
  const load = { ...inputs.options, files: inputs.files, traceQueues, checkpoints: true };
  let latest = await channel.ask("progress", { load });
  await channel.finish({ step: {} }, ({ progress = latest }) => {
    latest = progress;
    onProgress(progress);
  });
  const report = await channel.ask("report", { report: {} });
  // The benchmark reads this measure, and so do the browser's own tools.
  const { duration } = performance.measure("run", { start, detail: latest });
  const timeline = await channel.ask("timeline", { view: { timeline: {} } });
  return { inputs, traceQueues, channel, report, timeline, wallMs: duration };
}

/** Replays a run up to a moment, unless `known` is the report at which the last call left it. One call at a time. */
export async function replay(run: Run, timeMs: number, node?: string, known?: Report): Promise<Moment> {
  const { channel } = run;
  let report = known;
  if (report?.timeMs !== timeMs) {
    const isEnd = timeMs >= run.report.timeMs;
    await channel.send({ seek: { timeMs: isEnd ? timeMs + 1 : timeMs } });
    if (!isEnd) await channel.finish({ step: {} });
    report = isEnd ? run.report : await channel.ask("report", { report: {} });
  }
  return { report, node, occupancy: await channel.ask("occupancy", { view: { occupancy: { node } } }) };
}
