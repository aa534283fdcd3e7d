import { truncateSync } from "node:fs";
import { expect } from "@playwright/test";
import { nativeReport } from "./support/cli";
import { oneAfterAnother, queuesXml, swimTrace } from "./support/samples";
import { read, save, test } from "./support/visit";

test.beforeEach(({ visit }) => visit.arrive());

test("an added trace and added nodes replace the page's guesses", async ({ visit, page }) => {
  const files = [
    save("queues.xml", queuesXml()),
    save("day.tsv", swimTrace),
    save("nodes.yaml", "nodes: [{name: n, count: 3}]"),
  ];
  await visit.drop("Open these files", files[0]);
  await expect(visit.region("Summary")).toContainText("40 nodes");
  await visit.drop("Add these files", files[1]);
  await expect(visit.digest).toHaveText(nativeReport(files[0], files[1], "--nodes", "40").digest);
  await visit.drop("Add these files", files[2]);
  await expect(visit.digest).toHaveText(nativeReport(...files).digest);

  await page.getByLabel("End at").fill("15s");
  await page.keyboard.press("Enter");
  await expect(visit.digest).toHaveText(nativeReport(...files, "--until", "15s").digest);
});

test("a missing file can be added, and a removal undone", async ({ visit }) => {
  const queues = save("queues.xml", queuesXml());
  await visit.open(save("plan.yaml", oneAfterAnother));
  await expect(visit.alert).toContainText("The scenario needs more files");
  await visit.choose(/^Add .*queues\.xml/, queues);
  await expect(visit.digest).toBeVisible();

  await visit.show("Files");
  await visit.button("Remove plan.yaml").click();
  await visit.button("Undo").click();
  await expect(visit.fileNames).toHaveText(["plan.yaml", "queues.xml"]);
});

test("an error is marked on its line, and fixing it keeps the line endings", async ({ visit, page }) => {
  const right = `\ufeff${oneAfterAnother.replaceAll("\n", "\r\n")}`;
  await visit.open(save("plan.yaml", right.replace("version", "verion")), save("queues.xml", queuesXml()));
  await expect(visit.alert).toContainText('"version"');
  await visit.button("plan.yaml:1").click();
  await expect(page.locator(".cm-lintRange-error").first()).toContainText("verion");

  await visit.editor.press("End");
  for (let i = 0; i < "ion: 1".length; i++) await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("s");
  await expect(visit.digest).toBeVisible();
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  expect(read(await visit.download("Download"))).toBe(right);
});

test("a file saved as UTF-16 is shown, and is read-only", async ({ visit, page }) => {
  await visit.open(save("plan.yaml", Buffer.from("\ufeffversion: 1\r\nnodse: []\r\n", "utf16le")));
  await visit.button("plan.yaml:2").click();
  await expect(page.locator(".cm-activeLine")).toHaveText("nodse: []");
  await expect(visit.editor).toHaveAttribute("aria-readonly", "true");
});

test("a bad option, an unknown kind of file, duplicate names and a huge file each get a message", async ({
  visit,
  page,
}) => {
  const says = (text: string) => expect(visit.alert.filter({ hasText: text })).toBeVisible();
  await page.getByLabel("End at").fill("soon");
  await visit.button("Run").click();
  await says("soon");

  await visit.open(save("photo.png", Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0xff, 0xfe])));
  await says("photo.png");
  await visit.button("photo.png").click();
  await expect(page.getByText("This file is not text.")).toBeVisible();

  const twin = { name: "twin.xml", mimeType: "text/xml", buffer: Buffer.from(queuesXml()) };
  await page.locator("input[type=file]").setInputFiles([twin, twin]);
  await says("two of the files have this name");

  const huge = save("huge.tsv", "");
  truncateSync(huge, 65 * 2 ** 20);
  await visit.open(huge);
  await says("at most 64 MiB");
});

test("warnings and missed expectations are shown with the results, and markup in names stays text", async ({
  visit,
  page,
}) => {
  const [app, user, file] = ["<img src=x>", "<b>ana</b>", "<i>plan.yaml"];
  const limits = ["root.a", "root.b"].map((queue) => `  - {queue: ${queue}, metric: waitP95, max: 1m}`);
  const plan = `${oneAfterAnother.replace("late", `"${app}"`).replaceAll("ana", `"${user}"`)}expect:\n${limits.join("\n")}`;
  const queues = queuesXml().replace("</configuration>", "<property><value>1</value></property>\n$&");
  await visit.open(save(file, plan), save("queues.xml", queues));
  await expect(visit.region("Findings").locator("[data-severity=error]")).toHaveText([/<i>plan\.yaml:9 .*root\.a/]);
  await expect(visit.region("Findings")).toContainText("queues.xml:5");
  await expect(visit.region("Held back")).toContainText(app);
  await visit.show("Apps");
  await expect(visit.row(app)).toContainText(user);
  await visit.button(app).click();
  await expect(visit.region("Reason")).toBeVisible();
  await expect(page.locator(".body :is(img, b, i)")).toHaveCount(0);
});
