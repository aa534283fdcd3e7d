import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Plugin } from "vite";

/**
 * Resolves `@plugins/PATH?raw` to the text of a file under plugins/. With an alias, Vite would mistake an
 * AssemblyScript file for TypeScript, and look for its tsconfig.
 */
export function pluginSources(): Plugin {
  return {
    name: "plugin-sources",
    enforce: "pre",
    resolveId: (id) => (id.startsWith("@plugins/") ? `\0${id.replace("?raw", ".js")}` : undefined),
    load(id) {
      const path = /^\0@(plugins\/.*)\.js$/.exec(id)?.[1];
      const text = path && readFileSync(fileURLToPath(new URL(`../../${path}`, import.meta.url)), "utf8");
      return text && `export default ${JSON.stringify(text)};`;
    },
  };
}
