import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { test as base, expect, type Page } from "@playwright/test";
import { serveSite } from "./site";

export const examplesFolder = fileURLToPath(new URL("../../../core/examples", import.meta.url));

/** The page, in the terms of someone who uses it. */
export class Visit {
  constructor(
    readonly page: Page,
    readonly url: string,
  ) {}

  get digest() {
    return this.page.getByTestId("digest");
  }

  get alert() {
    return this.page.getByRole("alert");
  }

  get apps() {
    return this.page.getByRole("region", { name: "Apps" });
  }

  get queues() {
    return this.page.getByRole("region", { name: "Queues" });
  }

  get fileNames() {
    return this.page.getByRole("list", { name: "Files" }).locator("[title]");
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  row(app: string) {
    return this.page.getByRole("row").filter({ has: this.page.getByRole("rowheader", { name: app, exact: true }) });
  }

  async arrive() {
    await this.page.goto(this.url);
    await expect(this.digest).toBeVisible();
  }

  async open(...paths: string[]) {
    await this.page.locator("input[type=file]").setInputFiles(paths);
  }

  async choose(button: string | RegExp, ...paths: string[]) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button(button).click()]);
    await chooser.setFiles(paths);
  }

  /** Drags files over the window, and lets go of them on the target with that text. */
  async drop(target: string, ...paths: string[]) {
    const dataTransfer = await this.page.evaluateHandle(
      (files) => {
        const transfer = new DataTransfer();
        for (const [name, text] of files) transfer.items.add(new File([text], name));
        return transfer;
      },
      paths.map((path) => [basename(path), readFileSync(path, "utf8")]),
    );
    await this.page.dispatchEvent("main", "dragover", { dataTransfer });
    await this.page.getByText(target).dispatchEvent("drop", { dataTransfer });
  }
}

/** Writes a file for the running test, and returns its path. */
export function save(name: string, content: string | Buffer): string {
  const path = base.info().outputPath(name);
  writeFileSync(path, content);
  return path;
}

/** Every test also holds that the page throws nothing, keeps to its policy, and asks only for its own files. */
export const test = base.extend<{ visit: Visit }>({
  visit: async ({ page }, use) => {
    const site = await serveSite();
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(site.url) || faults.push(request.url()));
    await use(new Visit(page, site.url));
    site.close();
    expect(faults).toEqual([]);
  },
});
