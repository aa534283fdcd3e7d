import { Base64 } from "js-base64";
import { Kernel } from "./extism";
import type { Frame } from "./frame";
import { CallMeter, type HostFunction } from "./meter";
import { Wasi } from "./wasi";

/** The core sends this to start an instance. */
export interface StartOptions {
  sha256: string;
  config: Record<string, string> | null;
  seed: number;
}

/** Runs one module that the core has metered and checked. It must use exactly the same fuel as plugins/host. */
export class Instance {
  private readonly meter = new CallMeter();
  private readonly kernel: Kernel;
  private readonly exports: WebAssembly.Exports;

  constructor(module: WebAssembly.Module, { config, seed }: StartOptions) {
    const { meter } = this;
    const wasi = new Wasi(meter, seed);
    this.kernel = new Kernel(meter, config ?? {});
    const provided = (from: string, provider: Kernel | Wasi): Record<string, HostFunction> =>
      Object.fromEntries(
        WebAssembly.Module.imports(module)
          .filter((wanted) => wanted.module === from)
          .map(({ name }) => [name, meter.withFuelCost(name, provider.provide(name))]),
      );
    this.exports = new WebAssembly.Instance(module, {
      fairground: meter.meterImports(),
      "extism:host/env": provided("extism:host/env", this.kernel),
      wasi_snapshot_preview1: provided("wasi_snapshot_preview1", wasi),
    }).exports;
    meter.slice = this.exports["fairground:fuel"] as WebAssembly.Global;
    wasi.memory = this.exports["fairground:memory"] as WebAssembly.Memory;
  }

  call({ text: name, data: input, fuel }: Frame): Partial<Frame> {
    const { meter, kernel } = this;
    meter.begin(fuel);
    kernel.begin(input);
    const { details } = meter;
    let status: number | undefined;
    try {
      status = (this.exports[name] as () => number | undefined)();
    } catch (trap) {
      if (!details.stop) Object.assign(details, { stop: "trap", detail: (trap as Error).message });
    }
    if (kernel.error.length > 0) details.error = Base64.fromUint8Array(kernel.error);
    const text = Object.keys(details).length > 0 ? JSON.stringify(details) : "";
    return { number: status, fuel: fuel - meter.fuelLeft, text, data: kernel.output };
  }
}
