// Requests that need no run share one worker, so that they never wait for a run.

import { decodeFile, type Inputs, type UserFile } from "../state/files";
import { CoreWorker } from "./CoreWorker";
import { CoreError } from "./failure";
import type { Answers, Draft, Request } from "./protocol";

let worker: CoreWorker | undefined;

export async function askSharedWorker(request: Request): Promise<Partial<Answers>> {
  worker ??= new CoreWorker();
  const asked = worker;
  try {
    return await asked.send(request);
  } catch (thrown) {
    if (!(thrown instanceof CoreError) && worker === asked) {
      worker.close();
      worker = undefined;
    }
    throw thrown;
  }
}

export const draft = ({ files, options }: Inputs, wanted: Draft) =>
  askSharedWorker({ draft: { ...options, files, ...wanted } });

export async function draftFiles(inputs: Inputs, wanted: Draft): Promise<UserFile[]> {
  return ((await draft(inputs, wanted)).files ?? []).map(decodeFile);
}
