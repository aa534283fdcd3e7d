import { truncateSync } from "node:fs";
import { expect } from "@playwright/test";
import { nativeReport } from "./support/cli";
import { oneAfterAnother, queuesXml, swimTrace } from "./support/samples";
import { save, test } from "./support/visit";

test.beforeEach(({ visit }) => visit.arrive());

test("dropped files with no nodes lead to a question, and then to the native digest", async ({ visit, page }) => {
  const files = [save("queues.xml", queuesXml()), save("day.tsv", swimTrace)];
  const cluster = ["--nodes", "3", "--node-size", "memory=8Gi,vcores=4"];
  await visit.drop("Open these files", files[0]);
  const question = page.getByRole("form", { name: "Cluster" });
  await question.getByLabel("Nodes").fill("3");
  await question.getByLabel("Node size").fill("memory=8Gi,vcores=4");
  await visit.button("Run on this cluster").click();
  await expect(visit.apps).toContainText("No app was submitted");
  await expect(visit.queues.getByRole("listitem").filter({ hasText: "root.a" })).toContainText("Guarantee14.4 GiB");

  await visit.drop("Add these files", files[1]);
  await expect(visit.digest).toHaveText(nativeReport(...files, ...cluster).digest);

  await page.getByLabel("End at").fill("15s");
  await page.keyboard.press("Enter");
  await expect(visit.digest).toHaveText(nativeReport(...files, ...cluster, "--until", "15s").digest);
  await expect(page.getByRole("rowheader")).toHaveCount(2);
});

test("a missing file can be added, and a file removed, without starting over", async ({ visit, page }) => {
  const queues = save("queues.xml", queuesXml());
  await visit.open(save("plan.yaml", oneAfterAnother));
  await expect(visit.alert).toContainText("The scenario needs more files");
  await visit.choose(/^Add .*queues\.xml/, queues);
  await expect(visit.row("early")).toContainText("finished");

  await visit.button("Remove queues.xml").click();
  await expect(visit.alert).toContainText("queues.xml");
  await visit.choose("Open files…", queues);
  await expect(visit.row("early")).toContainText("finished");
  await expect(visit.fileNames).toHaveText(["plan.yaml", "queues.xml"]);

  await visit.button("Remove queues.xml").click();
  await visit.button("Remove plan.yaml").click();
  await expect(page.getByRole("heading", { name: "No files" })).toBeVisible();
});

test("an error shows its file, line and cause, and the mended file takes the bad one's place", async ({ visit }) => {
  const misspelt = oneAfterAnother.replace("submit: 1m", "sumbit: 1m");
  await visit.open(save("plan.yaml", misspelt), save("queues.xml", queuesXml()));
  await expect(visit.alert).toContainText("plan.yaml:6");
  await expect(visit.alert).toContainText('"submit"');
  await expect(visit.alert.locator("mark")).toHaveText(misspelt.split("\n")[5]);

  await visit.choose("Add a mended file…", save("plan.yaml", oneAfterAnother));
  await expect(visit.row("late")).toContainText("finished");
  await expect(visit.fileNames).toHaveText(["plan.yaml", "queues.xml"]);
});

test("the line at fault is legible in a file saved as UTF-16", async ({ visit }) => {
  await visit.open(save("plan.yaml", Buffer.from("\ufeffversion: 1\r\nnodse: []\r\n", "utf16le")));
  await expect(visit.alert.locator("mark")).toHaveText("nodse: []");
});

test("capacities that do not sum to 100 are refused", async ({ visit }) => {
  await visit.open(save("plan.yaml", oneAfterAnother), save("queues.xml", queuesXml(30)));
  await expect(visit.alert).toContainText("The scheduler would refuse this configuration");
  await expect(visit.alert).toContainText(/queues\.xml:\d/);
  await expect(visit.digest).toHaveCount(0);
});

test("a file of no known kind, a huge file, twin names and a bad option each get a message", async ({
  visit,
  page,
}) => {
  await page.getByLabel("End at").fill("soon");
  await visit.button("Run").click();
  await expect(visit.alert).toContainText("soon");

  await visit.open(save("photo.png", Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0xff, 0xfe])));
  await expect(visit.alert).toContainText("photo.png");

  const twin = { name: "twin.xml", mimeType: "text/xml", buffer: Buffer.from(queuesXml()) };
  await page.locator("input[type=file]").setInputFiles([twin, twin]);
  await expect(visit.alert).toContainText("two of the files have this name");

  const huge = save("huge.tsv", "");
  truncateSync(huge, 65 * 2 ** 20);
  await visit.open(huge);
  await expect(visit.alert).toContainText("at most 64 MiB");
});

test("a warning stands beside the results, with its line", async ({ visit, page }) => {
  const nameless = "<property><value>1</value></property>";
  const queues = queuesXml().replace("</configuration>", `${nameless}\n$&`);
  await visit.open(save("plan.yaml", oneAfterAnother), save("queues.xml", queues));
  await page.getByText("1 warning").click();
  await expect(page.locator("mark")).toHaveText(nameless);
  await expect(visit.digest).toBeVisible();
});

test("a missed expectation is shown, and one that is met is not", async ({ visit, page }) => {
  const limits = ["root.a", "root.b"].map((queue) => `  - {queue: ${queue}, metric: waitP95, max: 1m}`);
  await visit.open(
    save("plan.yaml", `${oneAfterAnother}expect:\n${limits.join("\n")}`),
    save("queues.xml", queuesXml()),
  );
  await page.getByText("1 missed expectation").click();
  await expect(page.locator("mark")).toHaveText(limits[0]);
});

test("markup in names stays text", async ({ visit, page }) => {
  const [app, user, file] = ["<img src=x>", "<b>ana</b>", "<i>plan.yaml"];
  const plan = oneAfterAnother.replace("early", `"${app}"`).replaceAll("ana", `"${user}"`);
  const injected = page.locator("main :is(img, b, i)");
  await visit.open(save(file, plan), save("queues.xml", queuesXml()));
  await expect(visit.row(app)).toContainText(user);
  await expect(visit.fileNames.first()).toHaveText(file);
  await expect(injected).toHaveCount(0);

  await visit.open(save(file, `version: 1\n"${app}": 1\n`));
  await expect(visit.alert.locator("mark")).toContainText(app);
  await expect(injected).toHaveCount(0);
});
