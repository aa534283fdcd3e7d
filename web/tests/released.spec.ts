// The files in released/ were written by the page of an earlier release, and the digests are those that it showed.
import { fileURLToPath } from "node:url";
import { expect } from "@playwright/test";
import { read, test } from "./support/driver";

const released = (name: string) => fileURLToPath(new URL(`released/${name}`, import.meta.url));

test("a link and a bundle of 9e08b0c open whole, with their reports", async ({ ui, page }) => {
  await page.goto(ui.url + read(released("9e08b0c-link.txt")).trim());
  await expect(ui.digest).toHaveText("44a6b8fcda5bbe11");
  await ui.show("Compare");
  await expect(ui.region("What changed")).toContainText("queue: bacth");

  await ui.open(released("9e08b0c-bundle.zip"));
  await expect(ui.digest).toHaveText("cc1af16cf0d54510");
  await ui.show("Files");
  await expect(ui.fileNames).toContainText(["core-site.xml", "queues.xml", "generated-workload.yaml"]);
  await expect(ui.editor).toContainText("<!-- Keep this. -->");
  await expect(ui.editor).toContainText("<value>example</value>");
});
