import { expect } from "@playwright/test";
import { save, test } from "./support/visit";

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

test("an explanation reports useless preemption, and its fix links to the line to edit", async ({ visit, page }) => {
  await visit.arrive();
  await visit.open(save("plan.yaml", preemptsInVain), save("fair.xml", allocations));
  await expect(visit.row("a")).toBeVisible();
  await visit.show("Apps");
  await visit.button("waiter").click();
  await expect(page.getByTestId("in-vain")).toContainText("containers");
  const fix = visit.region("Fixes").locator(".card", { hasText: "maxAMShare: 0.2 →" }).first();
  await expect(fix).toBeVisible();
  await page.screenshot({ path: test.info().outputPath("explanation.png") });
  await fix.getByRole("button", { name: "fair.xml:3" }).click();
  await expect(page.locator(".cm-activeLine")).toContainText("maxAMShare");
});

test("the summary marks the same times as not final that a comparison does", async ({ visit, page }) => {
  await visit.arrive();
  await visit.example("stuck-jobs");
  await visit.button("Pin as baseline").click();
  await visit.button("batch").click();
  await visit.show("Compare");
  for (const name of ["Wait, p95", "Turnaround, p95", "Makespan"]) {
    const inComparison = visit.row(name).getByRole("cell").nth(1);
    await expect(inComparison).toContainText("+");
    await expect(visit.region("Summary")).toContainText(name + (await inComparison.innerText()));
  }
  await page.screenshot({ path: test.info().outputPath("summary.png") });
});
