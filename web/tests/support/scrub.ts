// Times the page's own thread while the cursor is dragged.
import type { Page } from "@playwright/test";

/** The function returned gives the longest task since it was last called. Chromium reports none under 50 ms. */
export async function watchTasks(page: Page): Promise<() => Promise<number>> {
  const durations = await page.evaluateHandle(() => {
    const seen: number[] = [];
    new PerformanceObserver((list) => seen.push(...list.getEntries().map(({ duration }) => duration))).observe({
      type: "longtask",
    });
    return seen;
  });
  return () => durations.evaluate((seen) => Math.max(0, ...seen.splice(0)));
}

const moves = 120;

/** Moves the slider across the run, once a frame. A frame is timed from its move to the end of its painting. */
export async function scrub(page: Page, view: string) {
  const settled = page.locator(".clock[aria-busy=false]");
  await page.getByRole("navigation").getByRole("button", { name: view }).click();
  await settled.waitFor();
  const frames = await page.getByRole("slider").evaluate(async (slider: HTMLInputElement, moves) => {
    const times: number[] = [];
    for (let i = 1; i <= moves; i++) {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      slider.valueAsNumber = (Number(slider.max) * i) / (moves + 1);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      await scheduler.postTask(() => times.push(performance.now() - start), { priority: "user-blocking" });
    }
    return times.sort((a, b) => a - b).map(Math.round);
  }, moves);
  const releasedAt = performance.now();
  await settled.waitFor();
  const detailMs = Math.round(performance.now() - releasedAt);
  return { medianFrameMs: frames[moves / 2], worstFrameMs: frames.at(-1), detailMs };
}
