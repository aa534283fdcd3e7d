import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { compress } from "lzma-native";
import type { Plugin } from "vite";

const moduleId = "virtual:packed-core";

/**
 * Gives the page the core as an xz file, which the page unpacks itself. A static host sends gzip at best, which is too
 * large for the first visit. The site also has the plain core.wasm, which the binary runs.
 */
export function packedCore(out: string): Plugin {
  const folder = `${out}/tmp/packed-core`;
  return {
    name: "packed-core",
    async resolveId(id) {
      if (id !== moduleId) return undefined;
      const core = readFileSync(`${out}/core.wasm`);
      // Packing takes seconds, so it is done once for each core.
      const cached = `${folder}/${createHash("sha256").update(core).digest("hex")}`;
      if (!existsSync(`${cached}/core.xz`)) {
        rmSync(folder, { recursive: true, force: true });
        mkdirSync(cached, { recursive: true });
        writeFileSync(`${cached}/partial`, await compress(core, 6));
        renameSync(`${cached}/partial`, `${cached}/core.xz`);
      }
      return `${cached}/core.xz?url`;
    },
    generateBundle() {
      this.emitFile({ type: "asset", fileName: "core.wasm", source: readFileSync(`${out}/core.wasm`) });
    },
  };
}
