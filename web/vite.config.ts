import { fileURLToPath } from "node:url";
import react from "@vitejs/plugin-react";
import type { Plugin } from "vite";
import { defineConfig } from "vitest/config";
import { packedCore } from "./tools/packed-core.ts";
import { pluginSources } from "./tools/plugin-sources.ts";

const out = fileURLToPath(new URL("../build/out", import.meta.url));

// A static host sends no content security policy, so the page has its own. The development server gets none, because it
// needs inline scripts.
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: () => [
    {
      tag: "meta",
      attrs: {
        "http-equiv": "Content-Security-Policy",
        // The AssemblyScript compiler fetches its own optimiser from a data: URL.
        content:
          "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' data:; base-uri 'none'; form-action 'none'",
      },
    },
  ],
};

export default defineConfig({
  base: "./",
  plugins: [react(), contentSecurityPolicy, packedCore(out), pluginSources()],
  server: { fs: { allow: [".", out] } },
  worker: { format: "es", plugins: () => [pluginSources()] },
  build: {
    outDir: `${out}/web`,
    emptyOutDir: true,
    // The policy allows no data: URL for an image or a font.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // The compiler is loaded only when it is used.
    chunkSizeWarningLimit: 20_000,
  },
  test: { include: ["src/**/*.test.ts"] },
});
