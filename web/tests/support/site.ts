import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

export const siteFolder = fileURLToPath(new URL("../../../build/out/web", import.meta.url));

const prefix = "/some/folder";

/** Serves the built site as a static host would, under a sub-path and with no API. */
export async function serveSite(): Promise<{ url: string; close: () => void }> {
  const files = sirv(siteFolder, { etag: true });
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(`${prefix}/`)) return response.writeHead(404).end();
    request.url = request.url.slice(prefix.length);
    files(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}/`,
    close: () => server.close().closeAllConnections(),
  };
}
