import { readdirSync } from "node:fs";
import { expect } from "@playwright/test";
import { nativeReport } from "./support/cli";
import { examplesFolder, inExample, test } from "./support/visit";

test("every bundled example gives the native digest", async ({ visit, page }) => {
  const folders = readdirSync(examplesFolder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  await visit.arrive();
  for (const { name } of folders) {
    await test.step(name, async () => {
      await visit.example(name);
      await expect(visit.digest).toHaveText(nativeReport(inExample(name)).digest);
      await expect(page.locator(".story")).not.toBeEmpty();
      await expect(page.locator(".track canvas").first()).toBeVisible();
      await expect(visit.alert).toHaveCount(0);
    });
  }
});

test("the first visit takes at most 4 MB from a host that compresses nothing", async ({ visit, context }) => {
  const sizes = new Map<string, number>();
  context.on("response", (response) => sizes.set(response.url(), Number(response.headers()["content-length"] ?? 0)));
  await visit.arrive();
  await expect(visit.region("Held back")).toBeVisible();
  const total = [...sizes.values()].reduce((a, b) => a + b);
  console.log(`The first visit took ${total} bytes.`);
  expect([...sizes.keys()]).toContainEqual(expect.stringMatching(/\.xz$/));
  expect(total).toBeLessThanOrEqual(4 * 2 ** 20);
});
