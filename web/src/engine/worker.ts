import { expose } from "comlink";
import { Base64 } from "js-base64";
import type { EncodedFile, Input, Request, Response } from "../core/protocol";
import type { UserFile } from "../state/files";
import { startReactor } from "./reactor";

/** How long the worker steps before it reports progress and hears other requests. */
const sliceMs = 40;

let send: (request: Request) => Response;

const encode = ({ name, data }: UserFile): EncodedFile => ({ name, data: Base64.fromUint8Array(data) });
const withFiles = <T extends Input<UserFile>>(input?: T) =>
  input && { ...input, flat: input.flat ?? true, files: input.files.map(encode) };

const api = {
  async start(module: WebAssembly.Module): Promise<void> {
    send = await startReactor(module);
  },

  send({ load, check, draft, align, inspect, redact, ...rest }: Request<UserFile>): Response {
    const files = { load: withFiles(load), check: withFiles(check), draft: withFiles(draft) };
    const sides = align && { sides: align.sides.map(withFiles) };
    const lone = { inspect: inspect && encode(inspect), redact: redact && { files: redact.files.map(encode) } };
    return send({ ...rest, ...files, ...lone, align: sides } as Request);
  },

  /** Sends a request that is one step of an answer, for a slice of time. What a step leaves out stands. */
  repeat(request: Request<never>): Response {
    const deadline = performance.now() + sliceMs;
    for (let response: Response = {}; ; ) {
      response = { ...response, ...send(request) };
      if (response.error || response.progress?.done || performance.now() > deadline) return response;
    }
  },
};

export type WorkerApi = typeof api;

expose(api);
