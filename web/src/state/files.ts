import { Base64 } from "js-base64";
import type { Example } from "../core/protocol";
import { FailureError, failureOf } from "../engine/failure";
import { formatBytes } from "../text/format";

export interface UserFile {
  name: string;
  data: Uint8Array<ArrayBuffer>;
}

/** The core's own limit. A larger file is refused unread, since reading it could crash the tab. */
const maxFileBytes = 64 * 2 ** 20;

/** Reads at once, because a browser's File goes stale when it is saved again. */
export function readFiles(chosen: File[]): Promise<UserFile[]> {
  return Promise.all(
    chosen.map(async (file, i) => {
      const refusal = (message: string) => new FailureError(failureOf("unreadable", message, file.name));
      if (chosen.findIndex(({ name }) => name === file.name) < i) {
        throw refusal("two of the files have this name, and a browser does not tell their folders; rename one");
      }
      if (file.size > maxFileBytes) {
        throw refusal(
          `the file holds ${formatBytes(file.size)}, and the page reads at most ${formatBytes(maxFileBytes)}`,
        );
      }
      const bytes = await file.arrayBuffer().catch(() => {
        throw refusal("the browser cannot read it; if it is a folder, choose the files inside it");
      });
      return { name: file.name, data: new Uint8Array(bytes) };
    }),
  );
}

export function filesOf(example: Example): UserFile[] {
  return example.files.map(({ name, data }) => ({ name, data: Uint8Array.from(Base64.toUint8Array(data)) }));
}

/** A file of a known name takes that one's place, since the order decides which overrides which. */
export function withFiles(files: UserFile[], added: UserFile[]): UserFile[] {
  return [...new Map([...files, ...added].map((file) => [file.name, file])).values()];
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
