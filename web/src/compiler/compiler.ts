// This worker compiles a plugin. It is by far the page's largest file, so it is fetched only when it is first used.

import sdk from "@plugins/sdk/assemblyscript/fairground.ts?raw";
import options from "@plugins/templates/assemblyscript/asconfig.json?raw";
import { expose } from "comlink";
import type { Finding } from "../generated/report";
import type { Bytes } from "../state/files";

export interface Compiled {
  module?: Bytes;
  findings: Finding[];
}

const sourceName = "plugin.ts";
/** These are indexed by the compiler's category. The first two, pedantic and info, are not shown. */
const severities = [undefined, undefined, "warning", "error"] as const;

const api = {
  async compile(source: string): Promise<Compiled> {
    // The import is here because the worker would lose a message that came while the compiler was loading.
    const { main, createMemoryStream } = await import("assemblyscript/asc");
    const files = new Map([
      [sourceName, source],
      ["fairground.ts", sdk],
      ["asconfig.json", options],
    ]);
    const compiled: Compiled = { findings: [] };
    const { error } = await main([sourceName, "--outFile", "plugin.wasm"], {
      stdout: createMemoryStream(),
      stderr: createMemoryStream(),
      readFile: (name) => files.get(name) ?? null,
      listFiles: () => [],
      writeFile(_, contents) {
        if (typeof contents !== "string") compiled.module = new Uint8Array(contents);
      },
      reportDiagnostic({ category, code, message, range }) {
        const severity = severities[category];
        const line = range?.source.normalizedPath === sourceName ? source.slice(0, range.start).split("\n").length : 0;
        if (severity) compiled.findings.push({ severity, code: String(code), file: "", line, message });
      },
    });
    if (!error) return compiled;
    if (compiled.findings.length === 0) throw error;
    return { findings: compiled.findings };
  },
};

export type Compiler = typeof api;

expose(api);
