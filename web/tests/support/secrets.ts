import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { gunzipSync, unzipSync } from "fflate";

interface Marked {
  mark: string;
  /** This has the files of one run for each kind of file. */
  samples: Record<string, { name: string; data: string }[]>;
}

/** Returns the files of core/secrettest. Each has the mark wherever a secret could be. */
export function markedSamples(): Marked {
  const cwd = fileURLToPath(new URL("../../..", import.meta.url));
  return JSON.parse(execFileSync("go", ["run", "./build/secretsamples"], { cwd, encoding: "utf8" }));
}

/** Returns the UTF-8 or UTF-16 text in some bytes, including the text of any compressed files in them. */
export function allTextIn(data: Uint8Array): string {
  const text = Buffer.from(data).toString("latin1").replaceAll("\0", "");
  if (text.startsWith("\x1f\x8b")) return text + allTextIn(gunzipSync(data));
  return text.startsWith("PK\x03\x04") ? text + Object.values(unzipSync(data)).map(allTextIn).join("") : text;
}

export const bundleIn = (link: string): Buffer => Buffer.from(link.split("#bundle=")[1] ?? "", "base64url");
