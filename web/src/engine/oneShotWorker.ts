import { type Remote, wrap } from "comlink";

export const workerErrorMessage = (event: ErrorEvent): string => event.message || "the worker could not be started";

/** Runs one job in a new worker, and then terminates the worker. */
export function inOneShotWorker<Api, T>(worker: Worker, job: (remote: Remote<Api>) => Promise<T>): Promise<T> {
  return new Promise<T>((resolve, reject) => {
    worker.addEventListener("error", (event) => reject(new Error(workerErrorMessage(event))));
    job(wrap<Api>(worker)).then(resolve, reject);
  }).finally(() => worker.terminate());
}
