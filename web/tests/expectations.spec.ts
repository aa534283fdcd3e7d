import { expect } from "@playwright/test";
import { save, test } from "./support/driver";

const night = (factor: number) => `start: 2026-03-10T02:00:00+01:00
config:
  yarn.scheduler.capacity.root.queues: etl
  yarn.scheduler.capacity.root.etl.capacity: 100
  yarn.scheduler.capacity.root.etl.user-limit-factor: ${factor}
nodes: [{name: n}]
apps: [{name: nightly, queue: etl, tasks: {count: 6, duration: 3h}}]
expect:
  - {app: "night*", metric: finish, by: "06:00"}
  - {queue: "*", metric: turnaroundP95, maxIncrease: 10%, slack: 30s}
`;

test("the page shows turnaround, dates, changed settings and expectations on a change", async ({ ui, page }) => {
  await ui.load();
  await ui.open(save("night.yaml", night(1)));
  await expect(ui.region("Summary")).toContainText(/Turnaround, p95\s*3h/);
  await ui.show("Apps");
  await expect(ui.row("nightly")).toContainText(/Mar 10, 02:00.*3h/);
  await ui.moveTo(3_600_000);
  await expect(ui.region("Time")).toContainText("Mar 10, 03:00");
  await page.screenshot({ path: test.info().outputPath("apps.png") });

  await ui.show("Compare");
  await ui.button("Pin it, and edit the files").click();
  await expect(ui.region("Settings that differ")).toHaveText("No setting differs from the baseline.");
  await ui.type(night(0.5));
  await expect(ui.region("Settings that differ")).toContainText(/user-limit-factor\s*1\s*0.5/);
  await expect(ui.region("Expectations")).toContainText(/missed turnaroundP95.*root\.etl.*3h00m.*6h00m/);
  await expect(ui.region("Expectations")).toContainText("2026-03-10 06:00:00 +01:00");
  await page.screenshot({ path: test.info().outputPath("compare.png") });

  // The warning that line 10 needs a baseline is shown only while there is none.
  await expect(ui.button("night.yaml:9")).toBeVisible();
  await expect(ui.button("night.yaml:10")).toHaveCount(0);
  await ui.button("Unpin baseline").click();
  await expect(ui.button("night.yaml:10")).toBeVisible();
});
