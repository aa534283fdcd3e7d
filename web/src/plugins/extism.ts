import { maxAllocatedBytes, maxLogBytes, maxOutputBytes, maxVarBytes, minChargedBytes } from "./limits";
import type { CallMeter, HostFunction } from "./meter";

/** The input starts at this offset in the arena. Offset zero means no block. */
const inputOffset = 8;
const noBytes = new Uint8Array();

// Keys are bytes, and this encoding maps each byte to a different character.
const keyDecoder = new TextDecoder("latin1");

/** An i64 arrives signed. If its top bit is set, it is over every limit. */
const unsigned = (value: bigint) => (value < 0n ? Number.MAX_SAFE_INTEGER : Number(value));

/** Holds Extism's memory on the host's side. Its blocks last for one call, and are not reused within it. */
export class Kernel {
  output = noBytes;
  error = noBytes;

  private arena = new Uint8Array(1 << 16);
  private words = new DataView(this.arena.buffer);
  private size = 0;
  private inputLength = 0;
  /** This maps each block's offset to its length. */
  private readonly blocks = new Map<number, number>();
  private allocated = 0;
  private errorOffset = 0n;

  private readonly config = new Map<string, Uint8Array>();
  private readonly vars = new Map<string, Uint8Array>();
  private varBytes = 0;

  constructor(
    private readonly meter: CallMeter,
    config: Record<string, string>,
  ) {
    const encoder = new TextEncoder();
    for (const [name, value] of Object.entries(config)) {
      this.config.set(keyDecoder.decode(encoder.encode(name)), encoder.encode(value));
    }
  }

  begin(input: Uint8Array): void {
    this.arena.fill(0, 0, this.size);
    this.blocks.clear();
    this.size = inputOffset;
    this.inputLength = input.length;
    this.allocated = 0;
    this.errorOffset = 0n;
    this.output = this.error = noBytes;
    this.extend(input.length);
    this.arena.set(input, inputOffset);
  }

  /** Returns the function of `extism:host/env` that has this name. */
  provide(name: string): HostFunction {
    const { meter } = this;
    if (name.startsWith("log_")) return (at: bigint) => meter.log(name.slice("log_".length), this.block(at));
    return this.functions[name] ?? (() => meter.stop("network"));
  }

  private readonly functions: Record<string, (first: bigint, second: never) => unknown> = {
    alloc: (length) => BigInt(this.alloc(unsigned(length))),
    free: (at) => this.blocks.delete(unsigned(at)),
    length: (at) => BigInt(this.lengthAt(at)),
    length_unsafe: (at) => BigInt(this.lengthAt(at)),
    load_u8: (at) => this.words.getUint8(this.within(this.size, at, 1)),
    load_u64: (at) => this.words.getBigInt64(this.within(this.size, at, 8), true),
    store_u8: (at, value: number) => this.words.setUint8(this.within(this.size, at, 1), value),
    store_u64: (at, value: bigint) => this.words.setBigInt64(this.within(this.size, at, 8), value, true),
    input_length: () => BigInt(this.inputLength),
    input_offset: () => BigInt(inputOffset),
    input_load_u8: (at) => this.words.getUint8(inputOffset + this.within(this.inputLength, at, 1)),
    input_load_u64: (at) => this.words.getBigInt64(inputOffset + this.within(this.inputLength, at, 8), true),
    output_set: (at, length: bigint) => this.setOutput(at, unsigned(length)),
    error_set: (at) => this.setError(at),
    error_get: () => this.errorOffset,
    config_get: (key) => this.allocBytes(this.config.get(this.key(key))),
    var_get: (key) => this.allocBytes(this.vars.get(this.key(key))),
    var_set: (key, value: bigint) => this.setVar(this.key(key), this.block(value)),
    // Level 0 asks the plugin to log everything.
    get_log_level: () => 0,
  };

  private extend(length: number): number {
    const offset = this.size;
    this.size += Math.ceil(length / 8) * 8;
    if (this.size > this.arena.length) {
      const larger = new Uint8Array(2 * this.size);
      larger.set(this.arena);
      this.arena = larger;
      this.words = new DataView(larger.buffer);
    }
    if (length > 0) this.blocks.set(offset, length);
    return offset;
  }

  private alloc(length: number): number {
    if (length === 0) return 0;
    this.allocated += Math.max(length, minChargedBytes);
    if (this.allocated > maxAllocatedBytes) this.meter.stop("alloc");
    this.meter.charge(length);
    return this.extend(length);
  }

  private allocBytes(bytes: Uint8Array = noBytes): bigint {
    const offset = this.alloc(bytes.length);
    this.arena.set(bytes, offset);
    return BigInt(offset);
  }

  private within(size: number, at: bigint, length: number): number {
    const offset = unsigned(at);
    return offset + length > size ? this.meter.stop("address") : offset;
  }

  private lengthAt(at: bigint): number {
    return this.blocks.get(unsigned(at)) ?? 0;
  }

  /** Returns no bytes if no block starts at this offset. */
  private block(at: bigint): Uint8Array {
    const length = this.lengthAt(at);
    this.meter.charge(length);
    return length === 0 ? noBytes : this.arena.subarray(Number(at), Number(at) + length);
  }

  private key(at: bigint): string {
    return keyDecoder.decode(this.block(at));
  }

  private setVar(key: string, value: Uint8Array): void {
    const size = ({ length }: Uint8Array = noBytes) => length && Math.max(key.length + length, minChargedBytes);
    this.varBytes += size(value) - size(this.vars.get(key));
    if (this.varBytes > maxVarBytes) this.meter.stop("vars");
    if (value.length > 0) this.vars.set(key, value.slice());
    else this.vars.delete(key);
  }

  private setOutput(at: bigint, length: number): void {
    if (length > maxOutputBytes) this.meter.stop("output");
    this.meter.charge(length);
    const offset = this.within(this.size, at, length);
    this.output = this.arena.slice(offset, offset + length);
  }

  private setError(at: bigint): void {
    this.error = this.block(at).slice(0, maxLogBytes);
    this.errorOffset = at;
  }
}
