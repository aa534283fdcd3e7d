import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Locator, type Page } from "@playwright/test";
import { save, test } from "./support/visit";

async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect.soft(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  expect.soft(await page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth)).toBe(0);
}

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 1024],
] as const) {
  test(`every view passes axe and fits the window: ${colorScheme}, ${width} px`, async ({ visit, page }) => {
    const check = async (name: string, sign: Locator) => {
      await expect(sign.first()).toBeVisible();
      await expect(page.locator("[aria-busy=true], progress")).toHaveCount(0);
      await page.screenshot({ path: test.info().outputPath(`${name}.png`) });
      await expectAccessible(page);
    };
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 768 });
    await visit.arrive();
    await visit.button("Examples").click();
    await check("gallery", page.getByRole("dialog"));
    await page.keyboard.press("Escape");

    await visit.example("fair-shares");
    await visit.button("users").click();
    await check("queues", page.getByLabel("weight"));

    await visit.example("stuck-jobs");
    await visit.show("Apps");
    await visit.button("Why? backfill").click();
    await check("apps", visit.button("Try this fix"));
    await visit.button("Try this fix").first().click();
    await visit.show("Policies");
    await expect(visit.editor).toBeVisible();
    await check("compare", visit.region("Figures").getByTitle("better"));

    await visit.show("Nodes");
    await page.getByRole("application").press("ArrowRight");
    await check("nodes", visit.region("Running on this node").getByRole("listitem"));

    await visit.example("reservations");
    await visit.show("Plan");
    await check("plan", page.locator(".plan-story"));

    await visit.example("storm-eviction");
    await check("topologies", visit.region("Held back"));
    await visit.button("Share").click();
    await check("share", page.getByLabel("Link"));
    await page.keyboard.press("Escape");

    await visit.open(save("plan.yaml", "version: 1\nnodse: []\n"));
    await visit.button("plan.yaml:2").click();
    await check("files", page.locator(".cm-lintRange-error"));
  });
}
