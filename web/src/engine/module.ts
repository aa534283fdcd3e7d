import packedUrl from "virtual:packed-core";
import { inOneShotWorker } from "./oneShotWorker";
import type { Unpacker } from "./unpacker";

let compiled: Promise<WebAssembly.Module> | undefined;

/** Fetches and compiles the core once for all workers, which then share its optimised code. */
export function coreModule(): Promise<WebAssembly.Module> {
  compiled ??= inOneShotWorker<Unpacker, WebAssembly.Module>(
    new Worker(new URL("./unpacker.ts", import.meta.url), { type: "module" }),
    (unpacker) => unpacker.compile(new URL(packedUrl, location.href).href),
  ).catch((cause: Error) => {
    compiled = undefined;
    throw new Error(`the simulator could not be loaded: ${cause.message}`);
  });
  return compiled;
}
