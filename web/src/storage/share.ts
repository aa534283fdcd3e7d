import { Base64 } from "js-base64";
import { inOneShotWorker } from "../engine/oneShotWorker";
import type { Bytes } from "../state/files";
import type { Work } from "../state/workspace";
import type { Bundler } from "./bundler";
import { type Redacted, withoutSecrets } from "./secrets";

const bundler = () => new Worker(new URL("./bundler.ts", import.meta.url), { type: "module" });

/** Removes the secrets from the work, and packs it. Work must not leave the browser in any other form. */
export async function packForSharing(whole: Work): Promise<Redacted & { bundle: Bytes }> {
  const { work, leftOut } = await withoutSecrets(whole);
  const bundle = await inOneShotWorker<Bundler, Bytes>(bundler(), (api) => api.pack(work));
  return { work, leftOut, bundle };
}

export const unpackWork = (bundle: Bytes, what: string): Promise<Work | undefined> =>
  inOneShotWorker<Bundler, Work | undefined>(bundler(), (api) => api.unpack(bundle)).catch((cause: Error) => {
    throw new Error(`${what} cannot be opened: ${cause.message}`);
  });

const linkPrefix = "#bundle=";
/** Browsers accept much longer links, but mail and chat programs do not. */
export const maxLinkBytes = 24 * 1024;

export function linkTo(bundle: Bytes): string {
  return new URL(linkPrefix + Base64.fromUint8Array(bundle, true), location.href).href;
}

/** Returns the work in the URL, and removes it from the URL, which would not follow the user's changes. */
export async function takeLinkedWork(): Promise<Work | undefined> {
  if (!location.hash.startsWith(linkPrefix)) return undefined;
  const text = location.hash.slice(linkPrefix.length);
  history.replaceState(null, "", location.pathname + location.search);
  const bundle = Base64.isValid(text) && text.length % 4 !== 1 ? Base64.toUint8Array(text) : [];
  return unpackWork(new Uint8Array(bundle), "The link");
}
