import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { gunzipSync, unzipSync } from "fflate";

interface Marked {
  mark: string;
  /** The files of one run, by the name of their kind. */
  samples: Record<string, { name: string; data: string }[]>;
}

/** The files of core/secrettest, each with the mark wherever a secret could stand. */
export function markedSamples(): Marked {
  const cwd = fileURLToPath(new URL("../../..", import.meta.url));
  return JSON.parse(execFileSync("go", ["run", "./build/secretsamples"], { cwd, encoding: "utf8" }));
}

/** The text of some bytes, in UTF-8 or UTF-16, and of all that they pack. */
export function allTextIn(data: Uint8Array): string {
  const text = Buffer.from(data).toString("latin1").replaceAll("\0", "");
  if (text.startsWith("\x1f\x8b")) return text + allTextIn(gunzipSync(data));
  return text.startsWith("PK\x03\x04") ? text + Object.values(unzipSync(data)).map(allTextIn).join("") : text;
}

export const bundleIn = (link: string): Buffer => Buffer.from(link.split("#bundle=")[1] ?? "", "base64url");
