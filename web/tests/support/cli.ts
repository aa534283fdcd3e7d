import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { Report } from "../../src/core/report";

const binary = fileURLToPath(new URL("../../../build/out/fairground", import.meta.url));

/** The report that the native engine gives for these arguments. */
export function nativeReport(...args: string[]): Report {
  const { stdout, stderr, error } = spawnSync(binary, ["run", "--json", "--engine", "native", ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (error || !stdout) throw new Error(`fairground run failed; has "make build" been run? ${error ?? stderr}`);
  return JSON.parse(stdout);
}
