import { hostCallFuel } from "./limits";
import type { CallMeter, HostFunction } from "./meter";

// These are WASI's error numbers.
const success = 0;
const badDescriptor = 8;
const notSupported = 52;

/** This folder is reported as open. A language's library then goes on to open a file, and we can report the attempt. */
const rootDescriptor = 3;

const bytesOf = (view: DataView) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** Provides the few WASI calls that a plugin may use. */
export class Wasi {
  memory: { buffer: ArrayBuffer } = { buffer: new ArrayBuffer(0) };
  /** The clock advances by a microsecond at each reading, and by the length of each sleep. */
  private clockNs = 0n;

  constructor(
    private readonly meter: CallMeter,
    private random: number,
  ) {}

  /** Returns the function of `wasi_snapshot_preview1` that has this name. */
  provide(name: string): HostFunction {
    if (name.startsWith("path_") || name === "fd_readdir") return () => this.meter.stop("file");
    if (name.startsWith("sock_")) return () => this.meter.stop("network");
    const call = this.calls[name];
    if (!call) return () => notSupported;
    // The second argument may be an i64, but no call uses that value.
    return (a, b, c, d) => call(a >>> 0, Number(b) >>> 0, c >>> 0, d >>> 0) ?? success;
  }

  /** Each call returns an error number, or nothing for success. */
  private readonly calls: Record<string, (a: number, b: number, c: number, d: number) => unknown> = {
    args_get() {},
    environ_get() {},
    sched_yield() {},
    args_sizes_get: (count, size) => this.noStrings(count, size),
    environ_sizes_get: (count, size) => this.noStrings(count, size),
    clock_res_get: (_, into) => this.view(into, 8).setBigUint64(0, 1000n, true),
    clock_time_get: (_, __, into) => {
      this.wait(1000n);
      this.view(into, 8).setBigUint64(0, this.clockNs, true);
    },
    proc_exit: (status) => this.meter.stop("exit", String(status)),
    // This describes a folder whose name is one byte long.
    fd_prestat_get: (fd, into) =>
      fd === rootDescriptor ? this.view(into, 8).setBigUint64(0, 1n << 32n, true) : badDescriptor,
    fd_prestat_dir_name: (_, into, length) => void bytesOf(this.view(into, length)).fill("/".charCodeAt(0), 0, 1),
    fd_fdstat_get: (fd, into) => (fd > rootDescriptor ? badDescriptor : this.describe(fd, into)),
    fd_write: (fd, pieces, count, into) => (fd === 1 || fd === 2 ? this.write(fd, pieces, count, into) : badDescriptor),
    poll_oneoff: (subscriptions, events, count, into) => this.poll(subscriptions, events, count, into),
    random_get: (into, length) => this.fillRandom(into, length),
  };

  private view(address: number, length: number): DataView {
    this.meter.charge(length);
    const { buffer } = this.memory;
    return address + length > buffer.byteLength ? this.meter.stop("address") : new DataView(buffer, address, length);
  }

  private wait(ns: bigint): void {
    this.clockNs = BigInt.asUintN(64, this.clockNs + ns);
  }

  private noStrings(count: number, size: number): void {
    this.view(count, 4).setUint32(0, 0);
    this.view(size, 4).setUint32(0, 0);
  }

  private describe(fd: number, into: number): void {
    const [terminal, folder] = [2, 3];
    bytesOf(this.view(into, 24)).fill(0)[0] = fd === rootDescriptor ? folder : terminal;
  }

  private write(fd: number, at: number, count: number, into: number): void {
    const pieces = this.view(at, 8 * count);
    let written = 0;
    for (let i = 0; i < count; i++) {
      const piece = this.view(pieces.getUint32(8 * i, true), pieces.getUint32(8 * i + 4, true));
      this.meter.log(fd === 1 ? "stdout" : "stderr", bytesOf(piece));
      written += piece.byteLength;
    }
    this.view(into, 4).setUint32(0, written, true);
  }

  /** Ends every wait at once. */
  private poll(subscriptions: number, events: number, count: number, into: number): void {
    const [subscriptionBytes, eventBytes, clock] = [48, 32, 0];
    for (let i = 0; i < count; i++) {
      this.meter.charge(hostCallFuel);
      const subscription = this.view(subscriptions + i * subscriptionBytes, subscriptionBytes);
      const [userData, kind] = [subscription.getBigUint64(0), subscription.getUint8(8)];
      if (kind === clock) this.wait(subscription.getBigUint64(24, true));
      const event = this.view(events + i * eventBytes, eventBytes);
      bytesOf(event).fill(0);
      event.setBigUint64(0, userData);
      event.setUint8(10, kind);
    }
    this.view(into, 4).setUint32(0, count, true);
  }

  /** Takes each byte from the mulberry32 generator. */
  private fillRandom(at: number, length: number): void {
    this.meter.charge(8 * length);
    const into = bytesOf(this.view(at, length));
    let state = this.random | 0;
    for (let i = 0; i < length; i++) {
      state = (state + 0x6d2b79f5) | 0;
      let z = Math.imul(state ^ (state >>> 15), state | 1);
      z ^= z + Math.imul(z ^ (z >>> 7), z | 61);
      into[i] = z ^ (z >>> 14);
    }
    this.random = state;
  }
}
