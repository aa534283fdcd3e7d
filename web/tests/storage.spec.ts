import { expect } from "@playwright/test";
import { serveBinary } from "./support/cli";
import { inExample, PageDriver, read, save, test } from "./support/driver";

/** Pins a baseline and types a change, and returns the digest. */
async function work(ui: PageDriver): Promise<string> {
  await ui.load();
  await ui.example("stuck-jobs");
  await ui.button("Pin as baseline").click();
  await ui.show("Files");
  await ui.type(read(inExample("stuck-jobs")).replace("queue: bacth", "queue: services"));
  await expect(ui.page.getByRole("banner")).toContainText("edited");
  return ui.digest.innerText();
}

async function expectWork(ui: PageDriver, digest: string) {
  await expect(ui.digest).toHaveText(digest);
  await ui.show("Compare");
  await expect(ui.region("What changed")).toContainText("queue: bacth");
}

test("work survives a reload, and can be reopened after opening an example", async ({ ui, page }) => {
  const digest = await work(ui);
  await page.reload();
  await expectWork(ui, digest);

  await ui.example("preemption");
  await page.reload();
  await ui.button("Examples").click();
  await page.getByText("Your earlier work.").click();
  await expectWork(ui, digest);
});

test("a link and a bundle open the work in another browser", async ({ ui, page, browser }) => {
  const digest = await work(ui);
  await ui.button("Share").click();
  const link = await page.getByLabel("Link").inputValue();
  const bundle = await ui.download("Export a bundle");
  await expect(ui.region("Server")).toHaveCount(0);

  const other = new PageDriver(await browser.newPage(), link);
  await other.load();
  await expectWork(other, digest);

  await other.page.goto(link.slice(0, -40));
  await expect(other.alert).toContainText("The link cannot be opened: it is damaged");
  await other.open(save("plain.yaml", "version: 1"));
  await expect(other.page.getByRole("banner")).toContainText("plain.yaml");
  await other.open(bundle);
  await expectWork(other, digest);
  await other.page.close();
});

test.describe("under fairground serve", () => {
  test.use({ host: { serve: () => serveBinary("sesame") } });

  test("a run is sent to the server, and opened from it", async ({ ui, page }) => {
    const digest = await work(ui);
    await ui.button("Share").click();
    await page.getByLabel("Token").fill("wrong");
    await page.keyboard.press("Enter");
    await expect(ui.alert).toContainText("token");
    await page.getByLabel("Token").fill("sesame");
    await page.keyboard.press("Enter");
    await ui.button("Send this run").click();
    await expect(page.getByRole("list", { name: "Stored runs" })).toContainText("stuck-jobsdone");
    await page.keyboard.press("Escape");

    await ui.example("preemption");
    await ui.button("Share").click();
    await ui.button("Open stuck-jobs").click();
    await expect(ui.digest).toHaveText(digest);

    // The server's own content-security policy must let the compiler work too.
    await ui.show("Policies");
    await ui.button("Compile and run").click();
    await expect(ui.region("plugin.wasm")).toContainText("calls");
  });
});
