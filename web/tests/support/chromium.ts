import which from "which";

const executablePath =
  process.env.CHROMIUM ||
  ["chromium", "chromium-browser", "google-chrome"].map((name) => which.sync(name, { nothrow: true })).find(Boolean);

if (!executablePath) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to its path.");

export const launchOptions = { executablePath };
