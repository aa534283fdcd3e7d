import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { test as base, expect, type Page } from "@playwright/test";
import { serveSite } from "./site";

export const examplesFolder = fileURLToPath(new URL("../../../core/examples", import.meta.url));

export const inExample = (name: string, file = "scenario.yaml") => `${examplesFolder}/${name}/${file}`;
export const read = (path: string) => readFileSync(path, "utf8");

/** Drives the page as a user would. */
export class PageDriver {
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

  get fileNames() {
    return this.page.getByRole("list", { name: "Files" }).getByRole("button");
  }

  get editor() {
    return this.page.getByRole("textbox", { name: /^Text of/ });
  }

  get moment() {
    return this.page.getByTestId("moment");
  }

  region(name: string) {
    return this.page.getByRole("region", { name, exact: true });
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  row(app: string) {
    return this.page.getByRole("row").filter({ has: this.page.getByRole("rowheader", { name: app, exact: true }) });
  }

  async load() {
    await this.page.goto(this.url);
    await expect(this.digest).toBeVisible();
  }

  async example(name: string) {
    await this.button("Examples").click();
    await this.page.getByRole("dialog").getByText(name, { exact: true }).last().click();
    await expect(this.page.getByRole("banner")).toContainText(name);
    await expect(this.digest).toBeVisible();
  }

  async show(view: string) {
    await this.page.getByRole("navigation").getByRole("button", { name: view }).click();
  }

  async moveTo(timeMs: number) {
    await this.page.getByRole("slider", { name: "Moment" }).fill(String(timeMs));
    await expect(this.page.locator(".clock")).toHaveAttribute("aria-busy", "false");
  }

  /** Replaces the editor's text. */
  async type(text: string) {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** Presses a button that downloads a file, and returns where that was saved. */
  async download(button: string) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    const path = base.info().outputPath("downloads", download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  async open(...paths: string[]) {
    await this.page.locator("input[type=file]").setInputFiles(paths);
  }

  async choose(button: string | RegExp, ...paths: string[]) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button(button).click()]);
    await chooser.setFiles(paths);
  }

  /** Drags files over the window, and drops them on the target with this text. */
  async drop(target: string, ...paths: string[]) {
    const dataTransfer = await this.page.evaluateHandle(
      (files) => {
        const transfer = new DataTransfer();
        for (const [name, text] of files) transfer.items.add(new File([text], name));
        return transfer;
      },
      paths.map((path) => [basename(path), read(path)]),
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

/** Every test also checks that the page throws nothing, obeys its security policy, and requests only its own files. */
export const test = base.extend<{ ui: PageDriver; host: { serve: typeof serveSite } }>({
  host: [{ serve: serveSite }, { option: true }],
  ui: async ({ page, host }, use) => {
    const site = await host.serve();
    const problems: string[] = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on(
      "console",
      (message) => message.text().includes("Content Security Policy") && problems.push(message.text()),
    );
    page.on(
      "request",
      (request) =>
        request.url().startsWith(site.url) || /^(data|blob):/.test(request.url()) || problems.push(request.url()),
    );
    await use(new PageDriver(page, site.url));
    site.close();
    expect(problems).toEqual([]);
  },
});
