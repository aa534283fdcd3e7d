// Runs files on the built site in Chromium, and prints the run's figures as JSON.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { launchOptions } from "./support/chromium";
import { serveSite } from "./support/site";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { nodes: { type: "string", default: "" }, "node-size": { type: "string", default: "" } },
});
if (positionals.length === 0) {
  console.error("usage: npm run bench -- FILE... [--nodes 100 --node-size memory=16Gi,vcores=8]");
  process.exit(2);
}

const site = await serveSite();
const browser = await chromium.launch(launchOptions);
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(30 * 60_000);
  const digest = page.getByTestId("digest");
  const alert = page.getByRole("alert");
  const question = page.getByRole("form", { name: "Cluster" });
  const options = page.getByRole("form", { name: "Options" });

  await page.goto(site.url);
  await digest.or(alert).waitFor();
  await page
    .locator("input[type=file]")
    .setInputFiles(positionals.map((file) => resolve(process.env.INIT_CWD ?? "", file)));
  // The example's story goes when the files have been read.
  await page.locator("main:not(:has(.story)), main:has([role=alert])").waitFor();
  if (values.nodes || values["node-size"]) {
    await options.getByLabel("Nodes").fill(values.nodes);
    await options.getByLabel("Node size").fill(values["node-size"]);
    await options.getByRole("button", { name: "Run" }).click();
  }
  await digest.or(alert).or(question).waitFor();

  if (await digest.isVisible()) {
    const { duration, detail } = await page.evaluate(() => {
      const { duration, detail } = performance.getEntriesByName("run").at(-1) as PerformanceMeasure;
      return { duration, detail };
    });
    const { containers, heartbeats, skipped } = detail;
    const seconds = Math.round(duration) / 1000;
    console.log(JSON.stringify({ digest: await digest.textContent(), containers, seconds, heartbeats, skipped }));
  } else {
    console.error((await page.locator(".notice h2, .findings p").allTextContents()).join("\n"));
    process.exitCode = 2;
  }
} finally {
  await browser.close();
  site.close();
}
