import { expect } from "@playwright/test";
import { serveBinary } from "./support/cli";
import { inExample, read, save, test, Visit } from "./support/visit";

/** Pins a baseline and types a change, and returns the digest. */
async function work(visit: Visit): Promise<string> {
  await visit.arrive();
  await visit.example("stuck-jobs");
  await visit.button("Pin as baseline").click();
  await visit.show("Files");
  await visit.type(read(inExample("stuck-jobs")).replace("queue: bacth", "queue: services"));
  await expect(visit.page.getByRole("banner")).toContainText("edited");
  return visit.digest.innerText();
}

async function expectWork(visit: Visit, digest: string) {
  await expect(visit.digest).toHaveText(digest);
  await visit.show("Compare");
  await expect(visit.region("What changed")).toContainText("queue: bacth");
}

test("work survives a reload, and can be reopened after opening an example", async ({ visit, page }) => {
  const digest = await work(visit);
  await page.reload();
  await expectWork(visit, digest);

  await visit.example("preemption");
  await page.reload();
  await visit.button("Examples").click();
  await page.getByText("Your earlier work.").click();
  await expectWork(visit, digest);
});

test("a link and a bundle open the work in another browser", async ({ visit, page, browser }) => {
  const digest = await work(visit);
  await visit.button("Share").click();
  const link = await page.getByLabel("Link").inputValue();
  const bundle = await visit.download("Export a bundle");
  await expect(visit.region("Server")).toHaveCount(0);

  const other = new Visit(await browser.newPage(), link);
  await other.arrive();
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

  test("a run is sent to the server, and opened from it", async ({ visit, page }) => {
    const digest = await work(visit);
    await visit.button("Share").click();
    await page.getByLabel("Token").fill("wrong");
    await page.keyboard.press("Enter");
    await expect(visit.alert).toContainText("token");
    await page.getByLabel("Token").fill("sesame");
    await page.keyboard.press("Enter");
    await visit.button("Send this run").click();
    await expect(page.getByRole("list", { name: "Stored runs" })).toContainText("stuck-jobsdone");
    await page.keyboard.press("Escape");

    await visit.example("preemption");
    await visit.button("Share").click();
    await visit.button("Open stuck-jobs").click();
    await expect(visit.digest).toHaveText(digest);

    // The server's own content-security policy must let the compiler work too.
    await visit.show("Policies");
    await visit.button("Compile and run").click();
    await expect(visit.region("plugin.wasm")).toContainText("calls");
  });
});
