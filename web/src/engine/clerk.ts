// Requests that need no run share one worker, so that they never wait for a run.

import { decodeFile, type Inputs, type UserFile } from "../state/files";
import { Channel } from "./channel";
import { FailureError } from "./failure";
import type { Answers, Draft, Request } from "./protocol";

let channel: Channel | undefined;

export async function askClerk(request: Request): Promise<Partial<Answers>> {
  channel ??= new Channel();
  const asked = channel;
  try {
    return await asked.send(request);
  } catch (thrown) {
    if (!(thrown instanceof FailureError) && channel === asked) {
      channel.close();
      channel = undefined;
    }
    throw thrown;
  }
}

export const draft = ({ files, options }: Inputs, wanted: Draft) =>
  askClerk({ draft: { ...options, files, ...wanted } });

export async function draftFiles(inputs: Inputs, wanted: Draft): Promise<UserFile[]> {
  return ((await draft(inputs, wanted)).files ?? []).map(decodeFile);
}
