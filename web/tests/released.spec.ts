// The files in released/ were written by the page of an earlier release, and the digests are those that it showed.
import { fileURLToPath } from "node:url";
import { expect } from "@playwright/test";
import { read, test } from "./support/visit";

const released = (name: string) => fileURLToPath(new URL(`released/${name}`, import.meta.url));

test("a link and a bundle of 9e08b0c open whole, with their reports", async ({ visit, page }) => {
  await page.goto(visit.url + read(released("9e08b0c-link.txt")).trim());
  await expect(visit.digest).toHaveText("44a6b8fcda5bbe11");
  await visit.show("Compare");
  await expect(visit.region("What changed")).toContainText("queue: bacth");

  await visit.open(released("9e08b0c-bundle.zip"));
  await expect(visit.digest).toHaveText("cc1af16cf0d54510");
  await visit.show("Files");
  await expect(visit.fileNames).toContainText(["core-site.xml", "queues.xml", "generated-workload.yaml"]);
  await expect(visit.editor).toContainText("<!-- Keep this. -->");
  await expect(visit.editor).toContainText("<value>example</value>");
});
