import { expect } from "@playwright/test";
import { save, test } from "./support/visit";

const twoForOneNode = `version: 1
scheduler: storm
config: {topology.acker.executors: 0}
nodes: [{name: sup, slots: 4, resources: {cpu: 100, memory: 8Gi}}]
topologies:
  - {name: second, user: ana, submit: 1m, components: [{name: scan, parallelism: 1, cpu: 80, onHeap: 128}]}
  - {name: first, user: ana, components: [{name: read, parallelism: 2, cpu: 40, onHeap: 128}]}
events: [{at: 4m, killTopology: first}]
`;

test("a Storm run shows each topology's status and reason, and each node's workers", async ({ visit, page }) => {
  await visit.arrive();
  await visit.open(save("storm.yaml", twoForOneNode));
  const topology = (name: string) =>
    page.getByRole("listitem").filter({ has: page.getByRole("heading", { name, exact: true }) });
  const workers = page.getByRole("list", { name: "Workers on sup" }).getByRole("listitem");
  await expect(topology("first")).toContainText("killed no workers");
  await expect(topology("second")).toContainText("Fully Scheduled");
  await expect(workers).toHaveText([/^second :\d+scan$/]);

  await page.getByRole("slider", { name: "Moment" }).fill("120000");
  await expect(topology("second")).toContainText("Not enough CPU");
  await expect(topology("first")).toContainText("2 executors in 1 worker");
  await expect(workers).toHaveText([/^first :\d+read\s×2$/]);
  await expect(page.getByRole("region", { name: "Workers by node" })).toContainText("80 of 100");

  await page.getByRole("slider", { name: "Moment" }).fill("0");
  await expect(topology("second")).toContainText("Not yet submitted");
});
