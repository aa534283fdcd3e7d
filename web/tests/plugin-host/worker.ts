import { startReactor } from "../../src/engine/reactor";
import type { Request } from "../../src/generated/core";

// This runs the page's core and plugin host without the page. Each message is the input of a run.
const started = fetch("core.wasm")
  .then(async (response) => WebAssembly.compile(await response.arrayBuffer()))
  .then(startReactor);

self.onmessage = async ({ data: load }) => {
  const send = await started;
  let response = send({ load } as Request);
  while (response.progress && !response.progress.done) response = send({ step: {} });
  postMessage(response.error ? response : send({ report: {} }));
};
