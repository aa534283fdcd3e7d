import { Base64 } from "js-base64";
import type { Options } from "../engine/protocol";
import type { File as EncodedFile } from "../generated/scenario";
import { formatBytes } from "../text/format";

export type Bytes = Uint8Array<ArrayBuffer>;

export interface UserFile {
  name: string;
  data: Bytes;
  /** A generated workload has this until the user edits it. It says how busy the workload keeps the cluster. */
  load?: number;
}

/** These are all the inputs that decide a run. */
export interface Inputs {
  files: UserFile[];
  options: Options;
}

/** This is the core's limit. A larger file is refused before it is read, because reading it could crash the tab. */
export const maxFileBytes = 64 * 2 ** 20;

/** Reads the files at once, because a browser's File cannot be read after it has changed on disk. */
export function readFiles(chosen: File[]): Promise<UserFile[]> {
  return Promise.all(
    chosen.map(async (file, i) => {
      const fileError = (message: string) => new Error(`${file.name}: ${message}`);
      if (chosen.findIndex(({ name }) => name === file.name) < i) {
        throw fileError("two of the files have this name. Rename one, because the page cannot see their folders.");
      }
      if (file.size > maxFileBytes) {
        throw fileError(
          `the file has ${formatBytes(file.size)}, and the page reads at most ${formatBytes(maxFileBytes)}.`,
        );
      }
      const bytes = await file.arrayBuffer().catch(() => {
        throw fileError("the browser cannot read it. If it is a folder, choose the files inside it.");
      });
      return { name: file.name, data: new Uint8Array(bytes) };
    }),
  );
}

export const decodeFile = ({ name, data }: EncodedFile): UserFile => ({
  name,
  data: new Uint8Array(Base64.toUint8Array(data)),
});

export const textFile = (name: string, text: string): UserFile => ({ name, data: new TextEncoder().encode(text) });

/** A byte-order mark stays in the text, so that it is saved again. */
export const textOf = (data: Bytes): string => new TextDecoder("utf-8", { ignoreBOM: true }).decode(data);

export const startsWith = ({ data }: UserFile, magic: string): boolean =>
  textOf(data.subarray(0, magic.length)) === magic;
export const isModule = (file: UserFile): boolean => startsWith(file, "\0asm");

export const areEqual = (a?: Bytes, b?: Bytes): boolean =>
  a === b || (a !== undefined && a.length === b?.length && a.every((byte, i) => byte === b[i]));

export const fileNamed = ({ files }: Inputs, name?: string): UserFile | undefined =>
  files.find((file) => file.name === name);

/** A file replaces one of the same name at the same position, because the order decides which file overrides which. */
export function withFiles({ files, options }: Inputs, added: UserFile[]): Inputs {
  return { files: [...new Map([...files, ...added].map((file) => [file.name, file])).values()], options };
}

export function withoutFiles({ files, options }: Inputs, shouldRemove: (file: UserFile) => unknown): Inputs {
  return { files: files.filter((file) => !shouldRemove(file)), options };
}

/** Gives a baseline the generated workload of the inputs that it is compared with, if both have one. */
export function withWorkloadOf(current: Inputs, baseline: Inputs): Inputs {
  const [theirs, own] = [current, baseline].map(({ files }) => files.find((file) => file.load));
  return theirs && own && !areEqual(theirs.data, own.data) ? withFiles(baseline, [theirs]) : baseline;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: baseName(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
