import { Base64 } from "js-base64";
import { Account, type HostFunction } from "./account";
import { Kernel } from "./extism";
import type { Frame } from "./frame";
import { System } from "./wasi";

/** The core sends this to start an instance. */
export interface Launch {
  sha256: string;
  config: Record<string, string> | null;
  seed: number;
}

/** Runs one module that the core has metered and checked. It must use exactly the same fuel as plugins/host. */
export class Instance {
  private readonly account = new Account();
  private readonly kernel: Kernel;
  private readonly exports: WebAssembly.Exports;

  constructor(module: WebAssembly.Module, { config, seed }: Launch) {
    const { account } = this;
    const system = new System(account, seed);
    this.kernel = new Kernel(account, config ?? {});
    const provided = (from: string, provider: Kernel | System): Record<string, HostFunction> =>
      Object.fromEntries(
        WebAssembly.Module.imports(module)
          .filter((wanted) => wanted.module === from)
          .map(({ name }) => [name, account.priced(name, provider.provide(name))]),
      );
    this.exports = new WebAssembly.Instance(module, {
      fairground: account.meterImports(),
      "extism:host/env": provided("extism:host/env", this.kernel),
      wasi_snapshot_preview1: provided("wasi_snapshot_preview1", system),
    }).exports;
    account.slice = this.exports["fairground:fuel"] as WebAssembly.Global;
    system.memory = this.exports["fairground:memory"] as WebAssembly.Memory;
  }

  call({ text: name, data: input, fuel }: Frame): Partial<Frame> {
    const { account, kernel } = this;
    account.begin(fuel);
    kernel.begin(input);
    const { remarks } = account;
    let status: number | undefined;
    try {
      status = (this.exports[name] as () => number | undefined)();
    } catch (trap) {
      if (!remarks.stop) Object.assign(remarks, { stop: "trap", detail: (trap as Error).message });
    }
    if (kernel.error.length > 0) remarks.error = Base64.fromUint8Array(kernel.error);
    const text = Object.keys(remarks).length > 0 ? JSON.stringify(remarks) : "";
    return { number: status, fuel: fuel - account.fuelLeft, text, data: kernel.output };
  }
}
