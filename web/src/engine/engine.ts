import coreUrl from "@out/core.wasm?url";
import { wrap } from "comlink";
import type { Answers, Example, Options, Progress, Response, SeriesRequest } from "../core/protocol";
import type { Report, Series } from "../core/report";
import type { UserFile } from "../state/files";
import { FailureError } from "./failure";
import type { WorkerApi } from "./worker";

let compiled: Promise<WebAssembly.Module> | undefined;

/** Compiles core.wasm once for all workers, which then share its optimised code. */
function coreModule(): Promise<WebAssembly.Module> {
  // Its name holds no hash, so a cached copy may belong to an earlier release.
  compiled ??= fetch(coreUrl, { cache: "no-cache" })
    .then(async (response) => {
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      // compileStreaming would need a media type that not every static host sends.
      return WebAssembly.compile(await response.arrayBuffer());
    })
    .catch((cause: Error) => {
      compiled = undefined;
      throw new Error(`core.wasm could not be loaded: ${cause.message}`);
    });
  return compiled;
}

/** One run, in a worker of its own. Closing it stops the core at once and frees its memory. */
export class Engine {
  private readonly worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  private readonly remote = wrap<WorkerApi>(this.worker);
  private readonly started = coreModule().then((module) => this.remote.start(module));
  private readonly life = new AbortController();
  private replays = 0;
  private lastReplay = Promise.resolve<Report | undefined>(undefined);

  constructor() {
    this.worker.addEventListener("error", (event) => this.close(event.message || "the worker could not be started"));
  }

  /** Every request that is open, and every later one, fails with the reason. */
  close(reason = "the run was closed"): void {
    this.worker.terminate();
    this.life.abort(new Error(reason));
  }

  examples(): Promise<Example[]> {
    return this.ask("examples", () => this.remote.send({ examples: {} }));
  }

  async run(files: UserFile[], options: Options, onProgress: (progress: Progress) => void): Promise<Finished> {
    await this.whileOpen(this.started);
    const start = performance.now();
    let progress = await this.ask("progress", () => this.remote.load(files, options));
    do {
      onProgress(progress);
      progress = await this.advance();
    } while (!progress.done);
    const report = await this.report();
    // The benchmark reads this measure, and so do the browser's own tools.
    const { duration } = performance.measure("run", { start, detail: progress });
    return { report, progress, wallMs: duration };
  }

  /** Replays the finished run up to a moment. The answer is undefined if a later call overtakes this one. */
  reportAt(timeMs: number): Promise<Report | undefined> {
    const turn = ++this.replays;
    const overtaken = () => turn !== this.replays;
    const replay = async () => {
      if (!overtaken()) await this.ask("progress", () => this.remote.send({ seek: { timeMs } }));
      for (let done = false; !done && !overtaken(); ) ({ done } = await this.advance());
      return overtaken() ? undefined : this.report();
    };
    // One at a time, or a drag of the slider would queue a costly seek for every pixel.
    this.lastReplay = this.lastReplay.then(replay, replay);
    return this.lastReplay;
  }

  series(series: SeriesRequest): Promise<Series> {
    return this.ask("series", () => this.remote.send({ series }));
  }

  private advance(): Promise<Progress> {
    return this.ask("progress", () => this.remote.advance());
  }

  private report(): Promise<Report> {
    return this.ask("report", () => this.remote.send({ report: {} }));
  }

  private async ask<K extends keyof Answers>(field: K, call: () => Promise<Response>): Promise<Answers[K]> {
    const { error, ...answers } = await this.whileOpen(this.started.then(call));
    if (error) throw new FailureError(error);
    const answer = (answers as Partial<Answers>)[field];
    if (answer === undefined) throw new Error(`the core's answer has no ${field}`);
    return answer;
  }

  /** A dead worker answers nothing, so each wait on it has to end with it. */
  private whileOpen<T>(work: Promise<T>): Promise<T> {
    const { signal } = this.life;
    return new Promise((resolve, reject) => {
      const abort = () => reject(signal.reason);
      work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
      signal.throwIfAborted();
      signal.addEventListener("abort", abort);
    });
  }
}

export interface Finished {
  report: Report;
  progress: Progress;
  wallMs: number;
}
