import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/support/chromium";

export default defineConfig({
  testDir: "tests",
  workers: 2,
  reporter: "list",
  forbidOnly: true,
  // The timeouts are long, because a busy machine takes seconds to compile core.wasm.
  timeout: 360_000,
  expect: { timeout: 90_000 },
  use: { launchOptions, actionTimeout: 90_000, viewport: { width: 1440, height: 900 }, screenshot: "only-on-failure" },
});
