import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { nativeReport } from "./support/cli";
import { examplesFolder, inExample, test } from "./support/driver";
import { siteFolder } from "./support/site";

test("every bundled example gives the native digest", async ({ ui, page }) => {
  const folders = readdirSync(examplesFolder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  await ui.load();
  for (const { name } of folders) {
    await test.step(name, async () => {
      await ui.example(name);
      await expect(ui.digest).toHaveText(nativeReport(inExample(name)).digest);
      await expect(page.locator(".story")).not.toBeEmpty();
      await expect(page.locator(".track canvas").first()).toBeVisible();
      await expect(ui.alert).toHaveCount(0);
    });
  }
});

test("the first visit takes at most 4 MB, with gzip", async ({ ui, context }) => {
  const names = new Set<string>();
  context.on("request", (request) => names.add(request.url().slice(ui.url.length) || "index.html"));
  await ui.load();
  await expect(ui.region("Held back")).toBeVisible();
  expect([...names]).toContainEqual(expect.stringMatching(/\.xz$/));
  const files = [...names].map((name) => readFileSync(`${siteFolder}/${name}`));
  const total = (size: (file: Buffer) => number) => files.reduce((sum, file) => sum + size(file), 0);
  const compressed = total((file) => Math.min(file.length, gzipSync(file).length));
  console.log(`The first visit takes ${compressed} bytes with gzip, and ${total((file) => file.length)} without.`);
  expect(compressed).toBeLessThanOrEqual(4_000_000);
});
