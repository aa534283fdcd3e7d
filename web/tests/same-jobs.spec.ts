import { expect } from "@playwright/test";
import { nativeReport } from "./support/cli";
import { inExample, read, save, test } from "./support/visit";

test.beforeEach(({ visit }) => visit.arrive());

const original = inExample("busy-morning", "capacity-scheduler.xml");

test("the files as they were opened get the user's nodes and the same generated workload", async ({ visit, page }) => {
  await visit.drop("Open these files", original);
  await expect(page.getByText("this cluster is a guess")).toBeVisible();
  await page.getByLabel("Nodes", { exact: true }).fill("10");
  await page.getByLabel("Node size").fill("memory=16Gi,vcores=8");
  await visit.button("Run").click();
  await expect(visit.row("adhoc")).toContainText("32 GiB20%64 GiB40%");

  await visit.show("Files");
  await visit.type(`${read(original)}<!-- Only a comment is new. -->`);
  await visit.show("Compare");
  await visit.button(/as they were opened/).click();
  await expect(page.getByText(/same decisions/i)).toBeVisible();
});

test("a new queue moves none of a trace's jobs while there is a baseline", async ({ visit, page }) => {
  const queues = (names: string[]) =>
    `yarn.scheduler.capacity.root.queues=${names}\n${names.map((name) => `yarn.scheduler.capacity.root.${name}.capacity=1w\n`).join("")}`;
  const jobs = save("jobs.csv", "submit,tasks,duration\n0,30,60\n10,2,60\n20,9,60\n");
  const nodes = save("nodes.yaml", "nodes: {name: n, count: 4}");
  const proposed = save("proposed.properties", queues(["a", "b", "c"]));
  await visit.drop("Open these files", save("queues.properties", queues(["b", "c"])), jobs, nodes);
  await expect(visit.row("c")).toBeVisible();
  await visit.button("Pin as baseline").click();
  await visit.show("Files");
  await visit.type(read(proposed));
  const shared = save("shared.yaml", "traceQueues: [root.b, root.c]");
  await expect(visit.digest).toHaveText(nativeReport(proposed, jobs, nodes, shared).digest);
  await page.getByRole("button", { name: "Unpin baseline" }).click();
  await expect(visit.digest).toHaveText(nativeReport(proposed, jobs, nodes).digest);
});
