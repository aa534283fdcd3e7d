import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect } from "@playwright/test";
import { nativeReport } from "./support/cli";
import { inExample, read, test } from "./support/visit";

test.beforeEach(({ visit }) => visit.arrive());

test("drop a configuration, find a stuck app, apply the fix, compare, and download", async ({ visit, page }) => {
  const original = inExample("busy-morning", "capacity-scheduler.xml");
  await visit.drop("Open these files", original);
  await expect(page.getByText("this cluster is a guess")).toBeVisible();
  await page.getByLabel("Nodes", { exact: true }).fill("10");
  await page.getByLabel("Node size").fill("memory=16Gi,vcores=8");
  await visit.button("Run").click();
  await expect(visit.row("adhoc")).toContainText("32 GiB20%64 GiB40%");

  await visit.show("Apps");
  await page.getByLabel("Filter apps").fill("adhoc am limit");
  await visit.button("Wait").click();
  await page.getByRole("rowheader").first().getByRole("button").click();
  await expect(visit.region("Reason")).toContainText("AM limit");
  await expect(visit.region("Arithmetic")).toContainText("capacity-scheduler.xml:39");
  const before = await visit.digest.innerText();
  await visit
    .region("Fixes")
    .locator(".card", { hasText: "maximum-am-resource-percent" })
    .getByRole("button")
    .first()
    .click();

  await expect(visit.region("What changed")).toContainText("<value>0.05</value>");
  await expect(visit.region("What changed")).toContainText(/do(es)? better/);
  await expect(page.getByRole("img", { name: "Use of root.adhoc in both runs" })).toBeVisible();
  const after = await visit.digest.innerText();
  expect(after).not.toBe(before);

  await visit.show("Files");
  const edited = await visit.download("Download");
  const changed = read(edited)
    .split("\n")
    .filter((line, i) => line !== read(original).split("\n")[i]);
  expect(changed).toContainEqual(expect.stringMatching(/^ {4}<value>0\.\d+<\/value>$/));
  await visit.button("generated-workload.yaml edited").or(visit.button("generated-workload.yaml")).click();
  const workload = await visit.download("Download");
  expect(nativeReport(edited, workload, "--nodes", "10", "--node-size", "memory=16Gi,vcores=8").digest).toBe(after);
  await visit.button("Changes").click();
  expect(read(await visit.download("Download the diff"))).toContain("\n-    <value>0.05</value>\n+    <value>0.");

  await visit.button("Undo all").click();
  await expect(visit.digest).toHaveText(before);
});

test("operators' own files, each alone, give a queue tree and a workload", async ({ visit, page }) => {
  const corpus = fileURLToPath(new URL("../../../shared/corpus", import.meta.url));
  if (!existsSync(corpus)) {
    // The list reporter does not print the reason for a skip.
    console.warn(`skipped, because ../shared/corpus is missing: ${test.info().title}`);
    test.skip();
  }
  for (const [file, row] of [
    ["capacity/jcrist-fruit.xml", "apples"],
    ["fair/wikimedia-analytics.xml", "production"],
  ]) {
    await visit.open(`${corpus}/${file}`);
    await expect(visit.row(row)).toContainText("GiB");
    await expect(visit.region("Summary")).toContainText(/[1-9]\d* apps/);
    await expect(page.getByLabel("Workload")).toHaveValue("1");
  }
});

test("the queue panel adds one setting to the user's file, and removes it again", async ({ visit, page }) => {
  await visit.example("one-user");
  const before = await visit.digest.innerText();
  await expect(visit.row("research")).toContainText("129 GiB");
  await visit.button("research").click();
  const factor = page.getByLabel("user-limit-factor");
  await factor.fill("2");
  await factor.press("Enter");
  await expect(visit.row("research")).toContainText("257 GiB");

  await visit.region("Settings").locator(".setting", { has: factor }).getByRole("button").click();
  const added = "<name>yarn.scheduler.capacity.root.research.user-limit-factor</name>\n    <value>2</value>";
  expect(read(await visit.download("Download"))).toBe(
    read(inExample("one-user", "capacity-scheduler.xml")).replace(
      "</configuration>",
      `  <property>\n    ${added}\n  </property>\n$&`,
    ),
  );

  await visit.show("Details");
  await page.getByLabel("capacity", { exact: true }).fill("30");
  await factor.fill("");
  await factor.press("Enter");
  await expect(visit.alert).toContainText("The scheduler would refuse this configuration");
  await page.getByLabel("capacity", { exact: true }).fill("25");
  await page.keyboard.press("Enter");
  await expect(visit.digest).toHaveText(before);
});

test("a Storm eviction shows which topology was evicted, by which, and why", async ({ visit, page }) => {
  await visit.example("storm-eviction");
  await visit.moveTo(60_000);
  await expect(visit.row("experiment research, priority 29")).toContainText("running");
  await expect(visit.row("fraud payments, priority 5")).toContainText("not yet");

  await visit.moveTo(150_000);
  await expect(visit.region("Users' guarantees")).toContainText("research0 of 200");
  await visit.button("fraud").click();
  await expect(visit.region("Topologies")).toContainText("evicted experiment");
  await visit
    .region("Graph")
    .getByRole("button", { name: /^score/ })
    .click();
  await expect(page.getByRole("list", { name: "Workers on gpu" }).locator("[data-highlighted=true]")).toHaveCount(2);
  await expect(visit.region("Placement")).toContainText("1 GiB shared");

  await visit.button("Not enough CPU").click();
  await expect(visit.region("Topologies")).toContainText("evicted by fraud");
  await expect(visit.region("Reason")).toContainText("evicted by fraud");
});
