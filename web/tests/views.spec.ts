import { expect } from "@playwright/test";
import { oneAfterAnother, queuesXml } from "./support/samples";
import { save, test } from "./support/visit";

test.beforeEach(({ visit }) => visit.arrive());

test.describe("with one app held behind another", () => {
  test.beforeEach(async ({ visit }) => {
    await visit.open(save("plan.yaml", oneAfterAnother), save("queues.xml", queuesXml()));
    await expect(visit.row("late")).toContainText("finished");
  });

  test("a click on a chart shows the apps and their reasons at that moment", async ({ visit, page }) => {
    const digest = await visit.digest.innerText();
    const chart = page.locator(".u-over").first();
    const { width } = (await chart.boundingBox()) ?? { width: 0 };
    await chart.click({ position: { x: width / 4, y: 20 } });
    await expect(page.getByTestId("moment")).toHaveText(/^[45]m/);
    await expect(visit.row("late")).toContainText("accepted");
    await expect(visit.row("late")).toContainText("AM limit");
    await expect(visit.row("early")).toContainText("3 containers");
    await expect(visit.row("other")).toHaveCount(0);
    await expect(visit.queues.locator("[data-key=used] dd")).toHaveText(["3 GiB", "3 GiB", "0"]);
    await expect(page.locator(".marker.moment:visible")).toHaveCount(3);
    await expect(visit.digest).toHaveText(digest);

    await visit.button("Go to end").click();
    await expect(visit.row("late")).toContainText("finished");
  });

  test("the keyboard chooses moments too, and the last one asked for is shown", async ({ visit, page }) => {
    await page.getByRole("slider", { name: "Moment" }).focus();
    await page.keyboard.press("Home");
    await expect(page.getByRole("rowheader")).toHaveText(["early"]);
    for (let i = 0; i < 40; i++) await page.keyboard.press("ArrowRight");
    await expect(visit.apps.getByRole("heading")).toHaveText("Apps at 1m 20s");
    await page.keyboard.press("End");
    await expect(visit.row("other")).toContainText("finished");
  });

  test("the charts share a pointer, and a drag zooms without choosing a moment", async ({ visit, page }) => {
    const { x, y, width } = (await page.locator(".u-over").first().boundingBox()) ?? { x: 0, y: 0, width: 0 };
    await page.mouse.move(x + width * 0.6, y + 20);
    await expect(page.locator(".marker.pointer:visible")).toHaveCount(3);
    await expect(visit.queues.locator("[data-key=used] dd")).toHaveText(["2 GiB", "2 GiB", "0"]);
    await page.mouse.down();
    await page.mouse.move(x + width * 0.9, y + 20, { steps: 4 });
    await page.mouse.up();
    await expect(visit.button("Zoom out")).toBeEnabled();
    await expect(visit.button("Go to end")).toBeDisabled();
    await page.mouse.move(x + 2, y + 20);
    await expect(page.locator(".marker.pointer").last()).toHaveAttribute("data-time", /^12m/);
  });

  test("apps can be sorted, searched and narrowed to a queue or a state", async ({ visit, page }) => {
    const names = page.getByRole("rowheader");
    await expect(visit.row("late").getByRole("img")).toHaveAccessibleName(/AM limit 9m/);
    await visit.button("App").click();
    await expect(names).toHaveText(["early", "late", "other"]);
    await visit.button("App").click();
    await expect(names).toHaveText(["other", "late", "early"]);
    await visit.button("root.a").click();
    await expect(names).toHaveText(["late", "early"]);
    await page.getByLabel("Filter apps").fill("am limit");
    await expect(names).toHaveText(["late"]);
    await visit.button("waiting 0").click();
    await expect(visit.apps).toContainText("No app matches");
  });
});

test("the charts follow the chosen resource and label", async ({ visit, page }) => {
  const labelled = {
    version: 1,
    config: {
      "yarn.node-labels.enabled": true,
      "yarn.scheduler.capacity.root.queues": "a",
      "yarn.scheduler.capacity.root.a.capacity": 100,
      "yarn.scheduler.capacity.root.accessible-node-labels.big.capacity": 100,
      "yarn.scheduler.capacity.root.a.accessible-node-labels": "big",
      "yarn.scheduler.capacity.root.a.accessible-node-labels.big.capacity": 100,
    },
    nodes: [
      { name: "small", resources: { memory: "8Gi", vcores: 4 } },
      { name: "large", label: "big", resources: { memory: "64Gi", vcores: 32 } },
    ],
    apps: [{ name: "job", user: "ana", queue: "a" }],
  };
  await visit.open(save("labels.json", JSON.stringify(labelled)));
  const maximum = visit.queues.locator("[data-key=max] dd").last();
  await expect(maximum).toHaveText("8 GiB");
  await page.getByLabel("Node label").selectOption("big");
  await expect(maximum).toHaveText("64 GiB");
  await page.getByLabel("Resource", { exact: true }).selectOption("vcores");
  await expect(maximum).toHaveText("32");
  // Under the pointer the figure comes from the chart's own series.
  await page.locator(".u-over").last().hover();
  await expect(page.locator(".marker.pointer:visible")).toHaveCount(2);
  await expect(maximum).toHaveText("32");
});

test("of hundreds of queues and thousands of apps, only those in view are drawn", async ({ visit, page }) => {
  const queues = Array.from({ length: 400 }, (_, i) => `q${i}`);
  const wide = {
    version: 1,
    config: Object.fromEntries([
      ["yarn.scheduler.capacity.root.queues", queues.join()],
      ...queues.map((queue) => [`yarn.scheduler.capacity.root.${queue}.capacity`, 0.25]),
    ]),
    nodes: [{ name: "n", count: 100, resources: { memory: "64Gi", vcores: 16 } }],
    apps: queues.map((queue) => ({ name: `in-${queue}`, count: 5, every: "10s", user: "ana", queue })),
  };
  await visit.open(save("wide.json", JSON.stringify(wide)));
  await expect(visit.queues.getByRole("heading")).toHaveText("Queues 401");
  await expect(page.locator("canvas").first()).toBeVisible();
  expect(await page.locator("canvas").count()).toBeLessThan(15);
  expect(await page.getByRole("row").count()).toBeLessThan(50);

  await visit.button("App").click();
  await visit.apps.locator(".scroller").evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  await expect(visit.row("in-q399-4")).toBeVisible();
  await page.getByLabel("Filter queues").fill("q399");
  await expect(page.getByRole("img", { name: "Use of memory in root.q399 over time" }).locator("canvas")).toBeVisible();
});
