import { type Remote, wrap } from "comlink";

export const whyItDied = (event: ErrorEvent): string => event.message || "the worker could not be started";

/** Runs one job in a new worker, and then terminates the worker. */
export function inWorker<Api, T>(worker: Worker, job: (remote: Remote<Api>) => Promise<T>): Promise<T> {
  return new Promise<T>((resolve, reject) => {
    worker.addEventListener("error", (event) => reject(new Error(whyItDied(event))));
    job(wrap<Api>(worker)).then(resolve, reject);
  }).finally(() => worker.terminate());
}
