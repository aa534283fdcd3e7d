import { fileURLToPath } from "node:url";
import { expect } from "@playwright/test";
import { nativeReport } from "./support/cli";
import { inExample, save, test } from "./support/driver";

const bundled = (name: string) => fileURLToPath(new URL(`../../build/out/plugins/${name}.wasm`, import.meta.url));
const scenario = inExample("stranded-gpus");

test.beforeEach(async ({ ui }) => {
  await ui.load();
  await ui.example("stranded-gpus");
  await ui.show("Policies");
});

test("upload a plugin and compare; a broken one gives a message", async ({ ui }) => {
  const before = await ui.digest.innerText();
  await ui.choose("Upload a module…", bundled("gpu-aware"));
  await expect(ui.region("What changed")).toContainText(/train finishes .* sooner/);
  await expect(ui.region("gpu-aware.wasm")).toContainText(/place: \d+ calls, [\d,]+ fuel/);
  await expect(ui.digest).toHaveText(nativeReport(scenario, bundled("gpu-aware")).digest);

  await ui.choose("Upload a module…", save("cut.wasm", "\0asm\x01\0\0\0\x01"));
  await expect(ui.alert).toContainText("cut.wasm");
  await ui.button("Remove gpu-aware.wasm").click();
  await expect(ui.digest).toHaveText(before);
});

test("write a plugin in the page: an error, a run with its log, a parameter, and the module", async ({ ui, page }) => {
  const source = `import { log, MEMORY, Node, numberParam, Request, register } from "./fairground";
export { manifest, pick, place, share } from "./fairground";
let sign: f64;
register({ name: "mine", params: [{ name: "sign", defaultValue: "1" }], start: () => { sign = numberParam("sign", -1, 1); log("<b>hello</b>"); }, score });
function score(request: Request, node: Node): f64 { return sign * node.free[MEMORY]; }`;
  await ui.type(source.replace("node.free", "node.spare"));
  await ui.button("Compile and run").click();
  await expect(ui.alert).toContainText(/plugin\.ts:5 .*spare/);
  await expect(page.locator(".cm-lintRange-error").first()).toContainText("function");

  await ui.type(source);
  await ui.button("Compile and run").click();
  const card = ui.region("plugin.wasm");
  await expect(card).toContainText("<b>hello</b>");
  const module = await ui.download("Download plugin.wasm");
  const spread = nativeReport(scenario, module).digest;
  await expect(ui.digest).toHaveText(spread);

  await card.getByLabel("sign").fill("5");
  await page.keyboard.press("Enter");
  await expect(ui.alert).toContainText("must be a number from -1");
  await card.getByLabel("sign").fill("-1");
  await page.keyboard.press("Enter");
  await expect(ui.digest).not.toHaveText(spread);

  await page.reload();
  await ui.show("Policies");
  await expect(ui.editor).toContainText('name: "mine"');
  await expect(card.getByLabel("sign")).toHaveValue("-1");
});

test("every template compiles and runs, in place of the one before", async ({ ui, page }) => {
  for (const [template, name] of [
    ["Pack nodes tightly", "pack"],
    ["Keep GPU nodes free", "keep-gpus"],
    ["Share evenly", "even-shares"],
  ]) {
    await page.getByLabel("Template").selectOption(template);
    await ui.button("Compile and run").click();
    await expect(ui.region("plugin.wasm")).toContainText(new RegExp(`^${name}.* calls`));
  }
});
