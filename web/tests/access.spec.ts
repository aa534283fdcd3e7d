import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { queuesXml } from "./support/samples";
import { save, test } from "./support/visit";

async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth)).toBe(0);
}

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 375],
] as const) {
  test(`every view passes axe and fits the window: ${colorScheme}, ${width} px`, async ({ visit, page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await visit.arrive();
    await page.getByRole("combobox", { name: "Example" }).selectOption("stuck-jobs");
    await expect(visit.apps).toContainText("rejected");
    await expectAccessible(page);

    await page.getByRole("combobox", { name: "Example" }).selectOption("storm-eviction");
    await expect(page.getByRole("region", { name: "Topologies" })).toContainText("evicted by");
    await expectAccessible(page);

    await visit.open(save("queues.xml", queuesXml()));
    await expect(visit.button("Run on this cluster")).toBeVisible();
    await expectAccessible(page);

    await visit.open(save("queues.xml", queuesXml().replace("</name>", "</nam>")));
    await expect(visit.alert.locator("mark")).toBeVisible();
    await expectAccessible(page);
  });
}
