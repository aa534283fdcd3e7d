import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Locator, type Page } from "@playwright/test";
import { save, test } from "./support/driver";

async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect.soft(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  expect.soft(await page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth)).toBe(0);
}

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 1024],
] as const) {
  test(`every view passes axe and fits the window: ${colorScheme}, ${width} px`, async ({ ui, page }) => {
    const check = async (name: string, sign: Locator) => {
      await expect(sign.first()).toBeVisible();
      await expect(page.locator("[aria-busy=true], progress")).toHaveCount(0);
      await page.screenshot({ path: test.info().outputPath(`${name}.png`) });
      await expectAccessible(page);
    };
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 768 });
    await ui.load();
    await ui.button("Examples").click();
    await check("examples", page.getByRole("dialog"));
    await page.keyboard.press("Escape");

    await ui.example("fair-shares");
    await ui.button("users").click();
    await check("queues", page.getByLabel("weight"));

    await ui.example("stuck-jobs");
    await ui.show("Apps");
    await ui.button("Why? backfill").click();
    await check("apps", ui.button("Try this fix"));
    await ui.button("Try this fix").first().click();
    await ui.show("Policies");
    await expect(ui.editor).toBeVisible();
    await check("compare", ui.region("Figures").getByTitle("better"));

    await ui.show("Nodes");
    await page.getByRole("application").press("ArrowRight");
    await check("nodes", ui.region("Running on this node").getByRole("listitem"));

    await ui.example("reservations");
    await ui.show("Plan");
    await check("plan", page.locator(".plan-details"));

    await ui.example("storm-eviction");
    await check("topologies", ui.region("Held back"));
    await ui.button("Share").click();
    await check("share", page.getByLabel("Link"));
    await page.keyboard.press("Escape");

    await ui.open(save("plan.yaml", "version: 1\nnodse: []\n"));
    await ui.button("plan.yaml:2").click();
    await check("files", page.locator(".cm-lintRange-error"));
  });
}
