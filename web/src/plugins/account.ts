import { Base64 } from "js-base64";
import { hostCallFuel, leastBytes, maxLogBytes, sliceFuel } from "./limits";

/** Why a call did not return. The core has the words for each. */
export type Stop =
  | "fuel"
  | "stack"
  | "memory"
  | "table"
  | "log"
  | "output"
  | "alloc"
  | "vars"
  | "network"
  | "file"
  | "address"
  | "exit"
  | "trap";

/** The parts of a call's result that most calls lack. A plugin's own text is in base64. */
export interface Remarks {
  stop?: Stop;
  detail?: string;
  error?: string;
  log?: { level: string; text: string }[];
}

// biome-ignore lint/suspicious/noExplicitAny: each import has a signature of its own
export type HostFunction = (...args: any[]) => unknown;

/** What the call in progress has spent and said. */
export class Account {
  /** The guest's fuel. The reserve is the rest of the call's. */
  slice = { value: 0 };
  private reserve = 0;
  private logged = 0;
  private serving = "";
  remarks: Remarks = {};

  begin(fuel: number): void {
    this.remarks = {};
    this.logged = 0;
    this.grant(fuel);
  }

  get fuelLeft(): number {
    return this.reserve + this.slice.value;
  }

  private grant(fuel: number): void {
    const slice = Math.min(fuel, sliceFuel);
    this.reserve = fuel - slice;
    this.slice.value = slice;
  }

  charge(fuel: number): void {
    this.reserve -= fuel;
    if (this.reserve < 0 && this.fuelLeft < 0) this.stop("fuel");
  }

  /** The meter refuses the instructions with which a guest could catch this. */
  stop(why: Stop, detail = this.serving): never {
    Object.assign(this.remarks, { stop: why, detail });
    throw new Error("the plugin was stopped");
  }

  log(level: string, text: Uint8Array): void {
    this.logged += Math.max(text.length, leastBytes);
    if (this.logged > maxLogBytes) this.stop("log");
    this.charge(text.length);
    this.remarks.log ??= [];
    this.remarks.log.push({ level, text: Base64.fromUint8Array(text) });
  }

  /** The imports that the meter adds to a module. */
  meterImports(): Record<string, HostFunction> {
    return {
      refuel: () => (this.fuelLeft < 0 ? this.stop("fuel") : this.grant(this.fuelLeft)),
      stop: (cause: 1 | 2 | 3) => this.stop(({ 1: "stack", 2: "memory", 3: "table" } as const)[cause]),
    };
  }

  /** Makes each call of an import cost fuel. */
  priced(name: string, serve: HostFunction): HostFunction {
    return (a, b, c, d) => {
      this.serving = name;
      this.charge(hostCallFuel);
      return serve(a, b, c, d);
    };
  }
}
