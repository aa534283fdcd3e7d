import { expect } from "@playwright/test";
import { nativeReport } from "./support/cli";
import { inExample, read, save, test } from "./support/driver";
import { oneAfterAnother, queuesXml } from "./support/samples";

test.beforeEach(({ ui }) => ui.load());

const original = inExample("busy-morning", "capacity-scheduler.xml");

test("the files as they were opened get the user's nodes and the same generated workload", async ({ ui, page }) => {
  await ui.drop("Open these files", original);
  await expect(page.getByText("this cluster is a guess")).toBeVisible();
  await page.getByLabel("Nodes", { exact: true }).fill("10");
  await page.getByLabel("Node size").fill("memory=16Gi,vcores=8");
  await ui.button("Run").click();
  await expect(ui.row("adhoc")).toContainText("32 GiB20%64 GiB40%");

  await ui.show("Files");
  await ui.type(`${read(original)}<!-- Only a comment is new. -->`);
  await ui.show("Compare");
  await ui.button(/as they were opened/).click();
  await expect(page.getByText(/same decisions/i)).toBeVisible();
});

test("a new queue moves none of a trace's jobs while there is a baseline", async ({ ui }) => {
  const queues = (names: string[]) =>
    [`queues=${names}`, ...names.map((name) => `${name}.capacity=1w`)]
      .map((line) => `yarn.scheduler.capacity.root.${line}\n`)
      .join("");
  const jobs = save("jobs.csv", "submit,tasks,duration\n0,30,60\n10,2,60\n20,9,60\n");
  const nodes = save("nodes.yaml", "nodes: {name: n, count: 4}");
  const proposed = save("proposed.properties", queues(["a", "b", "c"]));
  await ui.drop("Open these files", save("queues.properties", queues(["b", "c"])), jobs, nodes);
  await expect(ui.row("c")).toBeVisible();
  await ui.button("Pin as baseline").click();
  await ui.show("Files");
  await ui.type(read(proposed));
  const shared = save("shared.yaml", "traceQueues: [root.b, root.c]");
  await expect(ui.digest).toHaveText(nativeReport(proposed, jobs, nodes, shared).digest);
  await ui.show("Compare");
  await expect(ui.region("Settings that differ")).toContainText("root.a.capacity");

  // The last comparison used root.c, which these files no longer have.
  const withoutC = save("without-c.properties", queues(["a", "b"]));
  await ui.type(read(withoutC));
  const onlyB = save("only-b.yaml", "traceQueues: [root.b]");
  await expect(ui.digest).toHaveText(nativeReport(withoutC, jobs, nodes, onlyB).digest);
  await expect(ui.region("Settings that differ")).toContainText("root.c.capacity");

  await ui.button("Unpin baseline").click();
  await expect(ui.digest).toHaveText(nativeReport(withoutC, jobs, nodes).digest);
});

test("nodes that are added in a file also replace the guess in the files as they were opened", async ({ ui, page }) => {
  await ui.drop("Open these files", original);
  await expect(page.getByText("this cluster is a guess")).toBeVisible();
  await ui.drop("Add these files", save("nodes.yaml", "nodes: {name: n, count: 12}"));
  await expect(ui.region("Summary")).toContainText("12 nodes");
  await ui.show("Files");
  await ui.type(`${read(original)}<!-- Only a comment is new. -->`);
  await ui.show("Compare");
  await ui.button(/as they were opened/).click();
  await expect(page.getByText(/same decisions/i)).toBeVisible();
});

test("an added configuration replaces the scenario's, so a deleted property is gone", async ({ ui }) => {
  const maximum = "<property><name>yarn.scheduler.capacity.root.a.maximum-capacity</name><value>70</value></property>";
  const live = save("queues.xml", queuesXml().replace("</configuration>", `${maximum}\n$&`));
  await ui.open(save("plan.yaml", oneAfterAnother), live);
  const limit = ui.row("a").getByRole("cell").nth(3);
  await expect(limit).toContainText("70%");
  await ui.button("Pin as baseline").click();
  await ui.drop("Add these files", save("proposed.xml", queuesXml()));
  await expect(limit).toContainText("100%");
  await ui.show("Compare");
  await expect(ui.region("Settings that differ")).toContainText(/root\.a\.maximum-capacity\s*70\s*not set/);
});
