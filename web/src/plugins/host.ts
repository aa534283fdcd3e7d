import { decodeFrame, encodeFrame, type Frame, ops } from "./frame";
import { Instance, type StartOptions } from "./instance";
import { maxInstances } from "./limits";

/** Runs the plugins of one core. It compiles and calls synchronously, so it must run in a worker. */
export class PluginHost {
  private readonly modules = new Map<string, WebAssembly.Module>();
  private readonly instances = new Map<number, Instance>();
  private started = 0;

  /** Answers one of the core's messages. It throws only if the host itself fails. */
  exchange(message: Uint8Array<ArrayBuffer>): Uint8Array {
    try {
      return encodeFrame(this.answer(decodeFrame(message)));
    } catch (cause) {
      const isInvalid = cause instanceof WebAssembly.CompileError || cause instanceof WebAssembly.RuntimeError;
      if (isInvalid) return encodeFrame({ op: ops.invalid });
      throw cause;
    }
  }

  private answer(request: Frame): Partial<Frame> {
    switch (request.op) {
      case ops.load:
        // An empty reply tells the core to meter the module itself.
        return {};
      case ops.compile:
        this.modules.set(request.text, new WebAssembly.Module(request.data));
        return {};
      case ops.start:
        return { number: this.start(JSON.parse(request.text)) };
      default:
        return lookUp(this.instances, request.number).call(request);
    }
  }

  private start(options: StartOptions): number {
    const instance = new Instance(lookUp(this.modules, options.sha256), options);
    this.instances.set(++this.started, instance);
    this.instances.delete(this.started - maxInstances);
    return this.started;
  }
}

function lookUp<K, V>(from: Map<K, V>, key: K): V {
  const found = from.get(key);
  if (!found) throw new Error("its instance has been closed");
  return found;
}
