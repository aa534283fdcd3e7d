// This times the page's main thread, in wall time and in CPU time. Other work on the machine affects CPU time less.
import type { Page } from "@playwright/test";

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** These are the start and the duration, in wall time and in thread time. All are in microseconds. */
  ts: number;
  tts: number;
  dur?: number;
  tdur?: number;
}

const inMs = (us: number[]) => us.map((time) => Math.round(time / 1000)).sort((a, b) => a - b);

/** Traces an action. Each pair of figures is wall time and CPU time, in milliseconds. */
export async function timed(page: Page, action: () => Promise<object>): Promise<object> {
  const browser = page.context().browser();
  await browser?.startTracing(page, { categories: ["toplevel", "blink.user_timing"] });
  await page.evaluate(() => void performance.mark("page"));
  const result = await action();
  const events: TraceEvent[] = JSON.parse(String(await browser?.stopTracing())).traceEvents;
  const main = events.find(({ name }) => name === "page");
  const named = (wanted: RegExp) =>
    events.filter(({ name, pid, tid }) => pid === main?.pid && tid === main.tid && wanted.test(name));
  const [tasks, moved, painted] = [named(/RunTask$/), named(/^moved$/), named(/^painted$/)];
  const frames = (["ts", "tts"] as const).map((time) => inMs(painted.map((event, i) => event[time] - moved[i][time])));
  return {
    ...result,
    longestTaskMs: (["dur", "tdur"] as const).map((time) => inMs(tasks.map((task) => task[time] ?? 0)).at(-1)),
    ...(painted.length > 0 && {
      medianFrameMs: frames.map((times) => times[times.length >> 1]),
      worstFrameMs: frames.map((times) => times.at(-1)),
    }),
  };
}

const moves = 120;

/**
 * Opens a view, and moves the slider across the run, once in each frame. A frame is timed from its move to the end of
 * its painting.
 */
export async function scrub(page: Page, view: string): Promise<object> {
  await page.getByRole("navigation").getByRole("button", { name: view }).click();
  await page.locator(".view canvas").first().waitFor();
  await page.getByRole("slider").evaluate(async (slider: HTMLInputElement, moves) => {
    for (let i = 1; i <= moves; i++) {
      await new Promise(requestAnimationFrame);
      performance.mark("moved");
      slider.valueAsNumber = (Number(slider.max) * i) / (moves + 1);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      await scheduler.postTask(() => performance.mark("painted"), { priority: "user-blocking" });
    }
  }, moves);
  const releasedAt = performance.now();
  await page.locator(".clock[aria-busy=false]").waitFor();
  return { view, detailMs: Math.round(performance.now() - releasedAt) };
}
