import { readdirSync } from "node:fs";
import { expect } from "@playwright/test";
import { nativeReport } from "./support/cli";
import { examplesFolder, test } from "./support/visit";

test("every bundled example gives the native digest", async ({ visit, page }) => {
  const names = readdirSync(examplesFolder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name);
  await visit.arrive();
  const picker = page.getByRole("combobox", { name: "Example" });
  expect((await picker.getByRole("option").allTextContents()).sort()).toEqual(names.sort());
  for (const name of names) {
    await test.step(name, async () => {
      await picker.selectOption(name);
      await expect(visit.digest).toHaveText(nativeReport(`${examplesFolder}/${name}/scenario.yaml`).digest);
      await expect(page.locator(".story")).not.toBeEmpty();
      await expect(page.locator(".chart canvas").first()).toBeVisible();
      await expect(visit.alert).toHaveCount(0);
    });
  }
});
