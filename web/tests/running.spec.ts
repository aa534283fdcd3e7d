import { expect } from "@playwright/test";
import { endless } from "./support/samples";
import { save, test } from "./support/visit";

test("a long run shows progress, and cancelling it ends its worker", async ({ visit, page }) => {
  await visit.arrive();
  await visit.open(save("endless.yaml", endless));
  await expect(page.getByText(/simulated, [1-9][\d,]+ containers placed/)).toBeVisible();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await visit.button("Cancel").click();
  await expect(page.getByRole("heading", { name: "The run was cancelled" })).toBeVisible();
  // Only the shared worker is left.
  await expect.poll(() => page.workers().length).toBe(1);

  await page.getByLabel("End at").fill("20s");
  await visit.button("Run").click();
  await expect(visit.region("Time")).toContainText("of 20s");
});

test("a worker that crashes leaves a message and the files", async ({ visit, page }) => {
  await visit.arrive();
  const starting = page.waitForEvent("worker");
  await visit.open(save("endless.yaml", endless));
  const worker = await starting;
  await expect(page.getByText("containers placed")).toBeVisible();
  await worker.evaluate(() => {
    setTimeout(() => {
      self.reportError(new Error("out of luck"));
    }, 100);
  });
  await expect(visit.alert).toContainText("out of luck");
  await visit.show("Files");
  await expect(visit.fileNames).toHaveText(["endless.yaml"]);
  await visit.button("Try again").click();
  await expect(page.getByText("containers placed")).toBeVisible();
});

for (const [part, pattern, message] of [
  ["the core", "**/core-*.xz", "the simulator could not be loaded"],
  ["the worker's script", "**/worker-*.js", "the worker could not be started"],
]) {
  test(`the page recovers when ${part} fails to download`, async ({ visit, page, context }) => {
    await context.route(pattern, (route) => route.fulfill({ status: 503 }));
    await page.goto(visit.url);
    await expect(visit.alert).toContainText(message);
    await context.unrouteAll();
    await visit.button("Try again").click();
    await expect(visit.digest).toBeVisible();
  });
}
