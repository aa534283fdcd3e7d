// This runs files on the built site in Chromium, and prints the run's figures as JSON. With --scrub it also times the
// views.
import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { pack } from "../src/storage/bundle";
import { launchOptions } from "./support/chromium";
import { scrub, timed } from "./support/scrub";
import { serveSite } from "./support/site";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    nodes: { type: "string", default: "" },
    "node-size": { type: "string", default: "" },
    scrub: { type: "boolean" },
  },
});
if (positionals.length === 0) {
  console.error("usage: npm run bench -- FILE... [--nodes 100 --node-size memory=16Gi,vcores=8] [--scrub]");
  process.exit(2);
}

const site = await serveSite();
const browser = await chromium.launch(launchOptions);

// The tab's process holds the page and its workers. Only Linux keeps a process's peak where others can read it.
async function peakBytes() {
  if (process.platform !== "linux") {
    return 0;
  }
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const peakOf = (id: number) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]);
  return 1024 * Math.max(...processInfo.filter(({ type }) => type === "renderer").map(({ id }) => peakOf(id)));
}

try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(30 * 60_000);
  const digest = page.getByTestId("digest");
  const alert = page.getByRole("alert");
  const inputs = {
    files: positionals.map((file) => ({
      name: basename(file),
      data: readFileSync(resolve(process.env.INIT_CWD ?? "", file)),
    })),
    options: { nodes: Number(values.nodes), nodeSize: values["node-size"] },
  };
  const buffer = Buffer.from(pack({ title: "benchmark", inputs, opened: inputs }));

  await page.goto(site.url);
  await digest.or(alert).waitFor();
  const firstVisitMs = Math.round(await page.evaluate(() => performance.now()));
  const load = async () => {
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "benchmark.zip", mimeType: "application/zip", buffer });
    await page.getByRole("banner").getByText("benchmark").or(alert).waitFor();
    await digest.or(alert).waitFor();
    return { view: "loading", firstVisitMs };
  };
  const loading = await (values.scrub ? timed(page, load) : load());

  if (await digest.isVisible()) {
    const { duration, detail } = await page.evaluate(() => {
      const { duration, detail } = performance.getEntriesByName("run").at(-1) as PerformanceMeasure;
      return { duration, detail };
    });
    const { containers, heartbeats, skipped } = detail;
    const seconds = Math.round(duration) / 1000;
    const figures = { containers, seconds, heartbeats, skipped, peakBytes: await peakBytes() };
    console.log(JSON.stringify({ digest: await digest.textContent(), ...figures }));
    if (values.scrub) {
      console.log(JSON.stringify(loading));
      for (const view of ["Queues", "Apps", "Nodes"]) {
        console.log(JSON.stringify(await timed(page, () => scrub(page, view))));
      }
    }
  } else {
    console.error((await alert.allInnerTexts()).join("\n"));
    process.exitCode = 2;
  }
} finally {
  await browser.close();
  site.close();
}
