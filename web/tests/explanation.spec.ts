import { expect } from "@playwright/test";
import { save, test } from "./support/driver";

/** The second app's AM is over its queue's AM limit, so it cannot use what preemption frees for it. */
const preemptsInVain = `config: {yarn.scheduler.fair.preemption: true}
nodes: [{name: n, count: 2}]
apps:
  - {name: victim, queue: b, am: none, tasks: [{count: 64, duration: 2m}]}
  - {name: waiter, queue: a, submit: 20s, am: {memory: 2Gi}, tasks: [{duration: 1m}]}
`;
const allocations = `<allocations>
  <defaultFairSharePreemptionTimeout>5</defaultFairSharePreemptionTimeout>
  <queue name="a"><maxAMShare>0.2</maxAMShare></queue>
  <queue name="b"/>
</allocations>`;

test.use({ viewport: { width: 1280, height: 720 } });

test("an explanation reports useless preemption, and its fix links to the line to edit", async ({ ui, page }) => {
  await ui.load();
  await ui.open(save("plan.yaml", preemptsInVain), save("fair.xml", allocations));
  await expect(ui.row("a")).toBeVisible();
  await ui.show("Apps");
  await ui.button("waiter").click();
  await expect(ui.region("Preemption did not help")).toContainText(/\d+ containers/);
  const fix = ui.region("Fixes").locator(".card", { hasText: "maxAMShare: 0.2 →" }).first();
  await expect(fix).toBeVisible();
  await page.screenshot({ path: test.info().outputPath("explanation.png") });
  await fix.getByRole("button", { name: "fair.xml:3" }).click();
  await expect(page.locator(".cm-activeLine")).toContainText("maxAMShare");
});

test("the summary marks the same times as not final that a comparison does", async ({ ui, page }) => {
  await ui.load();
  await ui.example("stuck-jobs");
  await ui.button("Pin as baseline").click();
  await ui.button("batch").click();
  await ui.show("Compare");
  for (const name of ["Wait, p95", "Turnaround, p95", "Makespan"]) {
    const inComparison = ui.row(name).getByRole("cell").nth(1);
    await expect(inComparison).toContainText("+");
    await expect(ui.region("Summary")).toContainText(name + (await inComparison.innerText()));
  }
  await page.screenshot({ path: test.info().outputPath("summary.png") });
});
