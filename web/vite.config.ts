import { fileURLToPath } from "node:url";
import react from "@vitejs/plugin-react";
import type { Plugin } from "vite";
import { defineConfig } from "vitest/config";

const out = fileURLToPath(new URL("../build/out", import.meta.url));

// A static host sends no policy, so the page carries its own. The development server needs inline scripts.
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: () => [
    {
      tag: "meta",
      attrs: {
        "http-equiv": "Content-Security-Policy",
        content: "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; form-action 'none'",
      },
    },
  ],
};

export default defineConfig({
  base: "./",
  plugins: [react(), contentSecurityPolicy],
  resolve: { alias: { "@out": out } },
  server: { fs: { allow: [".", `${out}/core.wasm`] } },
  worker: { format: "es" },
  build: {
    outDir: `${out}/web`,
    emptyOutDir: true,
    // The policy allows no data: URL.
    assetsInlineLimit: 0,
    rolldownOptions: {
      // The binary runs the site's core.wasm too, and finds it by that name.
      output: {
        assetFileNames: ({ names }) => (names.includes("core.wasm") ? "core.wasm" : "assets/[name]-[hash][extname]"),
      },
    },
  },
  test: { include: ["src/**/*.test.ts"] },
});
