import { expose } from "comlink";
import { XzReadableStream } from "xz-decompress";

const api = {
  /** Unpacks the core while it downloads. */
  async compile(url: string): Promise<WebAssembly.Module> {
    const { ok, status, body } = await fetch(url);
    if (!ok || !body) throw new Error(`HTTP ${status}`);
    return WebAssembly.compile(await new Response(new XzReadableStream(body)).arrayBuffer());
  },
};

export type Unpacker = typeof api;

expose(api);
