import { expose } from "comlink";
import { Base64 } from "js-base64";
import type { Options, Request, Response } from "../core/protocol";
import type { UserFile } from "../state/files";
import { startReactor } from "./reactor";

/** How long the worker steps before it reports progress and hears other requests. */
const sliceMs = 50;

let send: (request: Request) => Response;

const api = {
  async start(module: WebAssembly.Module): Promise<void> {
    send = await startReactor(module);
  },

  send: (request: Request): Response => send(request),

  load(files: UserFile[], options: Options): Response {
    const encoded = files.map(({ name, data }) => ({ name, data: Base64.fromUint8Array(data) }));
    return send({ load: { ...options, files: encoded, flat: true, checkpoints: true } });
  },

  advance(): Response {
    const deadline = performance.now() + sliceMs;
    for (;;) {
      const response = send({ step: {} });
      if (!response.progress || response.progress.done || performance.now() > deadline) return response;
    }
  },
};

export type WorkerApi = typeof api;

expose(api);
