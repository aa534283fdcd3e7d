import { Base64 } from "js-base64";
import { hostCallFuel, maxLogBytes, minChargedBytes, sliceFuel } from "./limits";

/** Says why a call did not return. The core has a message for each reason. */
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

/** These are the optional parts of a call's result. Text that comes from the plugin is in base64. */
export interface CallDetails {
  stop?: Stop;
  detail?: string;
  error?: string;
  log?: { level: string; text: string }[];
}

// biome-ignore lint/suspicious/noExplicitAny: each import has a signature of its own
export type HostFunction = (...args: any[]) => unknown;

/** Counts the fuel and collects the log of the current call. */
export class CallMeter {
  /** This is the fuel that the guest holds now. The rest of the call's fuel is in the reserve. */
  slice = { value: 0 };
  private reserve = 0;
  private logged = 0;
  private currentImport = "";
  details: CallDetails = {};

  begin(fuel: number): void {
    this.details = {};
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

  /** A guest cannot catch this exception, because the meter refuses modules that have catch instructions. */
  stop(why: Stop, detail = this.currentImport): never {
    Object.assign(this.details, { stop: why, detail });
    throw new Error("the plugin was stopped");
  }

  log(level: string, text: Uint8Array): void {
    this.logged += Math.max(text.length, minChargedBytes);
    if (this.logged > maxLogBytes) this.stop("log");
    this.charge(text.length);
    this.details.log ??= [];
    this.details.log.push({ level, text: Base64.fromUint8Array(text) });
  }

  /** Returns the imports that the meter adds to a module. */
  meterImports(): Record<string, HostFunction> {
    return {
      refuel: () => (this.fuelLeft < 0 ? this.stop("fuel") : this.grant(this.fuelLeft)),
      stop: (cause: 1 | 2 | 3) => this.stop(({ 1: "stack", 2: "memory", 3: "table" } as const)[cause]),
    };
  }

  /** Makes each call of an import cost fuel. */
  withFuelCost(name: string, serve: HostFunction): HostFunction {
    return (a, b, c, d) => {
      this.currentImport = name;
      this.charge(hostCallFuel);
      return serve(a, b, c, d);
    };
  }
}
