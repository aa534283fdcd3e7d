// What leaves the browser holds only what Fairground reads. docs/secrets.md has the rules, and the core applies them.

import { Channel } from "../engine/channel";
import type { Finding } from "../generated/report";
import { decodeFile, type Inputs, type UserFile } from "../state/files";
import type { Work } from "../state/workspace";

export interface Redacted {
  work: Work;
  leftOut: Finding[];
}

/** The files go in one request, since one may refer to a property of another. */
export async function withoutSecrets(work: Work): Promise<Redacted> {
  const { inputs, opened, baseline } = work;
  const isSame = (a: UserFile, b: UserFile) => a.name === b.name && a.data === b.data;
  // A workload that the core has written holds nothing of the user's.
  const files = [inputs, opened, baseline]
    .flatMap((each) => each?.files ?? [])
    .filter((file, i, all) => !file.load && all.findIndex((other) => isSame(file, other)) === i);
  // Large logs take a while and much memory, so they get a worker of their own.
  const channel = new Channel();
  const answer = await channel.send({ redact: { files } }).finally(() => channel.close());
  const kept = (answer.files ?? []).map(decodeFile);
  const redacted = ({ files: own, options }: Inputs): Inputs => ({
    options,
    files: own.map((file) => {
      const copy = file.load ? file : kept[files.findIndex((other) => isSame(file, other))];
      if (!copy) throw new Error(`the core's answer lacks ${file.name}`);
      return copy;
    }),
  });
  const current = redacted(inputs);
  return {
    work: {
      ...work,
      inputs: current,
      opened: opened === inputs ? current : redacted(opened),
      baseline: baseline && redacted(baseline),
    },
    leftOut: [...new Map(answer.findings?.map((each) => [`${each.file}\n${each.message}`, each])).values()],
  };
}
