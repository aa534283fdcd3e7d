import { Server as ServerIcon } from "lucide-react";
import { useEffect, useState } from "react";
import { fetchStored, listStored, type StoredRun, store } from "../../keep/server";
import { look } from "../../state/viewpoint";
import { currentWork, freshWork, openWork, type Work } from "../../state/workspace";
import { Entry } from "../Entry";
import { StateBadge } from "../marks";

const pollMs = 1500;

/** The token is kept in memory only, and is never stored. */
let knownToken = "";

async function open(token: string, stored: StoredRun): Promise<void> {
  const inputs = await fetchStored(token, stored);
  openWork({ ...freshWork(stored.name || stored.id, inputs), baseline: currentWork().baseline });
  look({ dialog: undefined });
}

/** `work` is sent to the server, so its secrets must already be removed. */
export function Server({ needsToken, work }: { needsToken: boolean; work: Work }) {
  const [token, setToken] = useState(knownToken);
  const [runs, setRuns] = useState<StoredRun[]>();
  const [error, setError] = useState<Error>();
  const mayAsk = !needsToken || token !== "";
  useEffect(() => {
    knownToken = token;
    setError(undefined);
    if (!mayAsk) return;
    const refresh = () => listStored(token).then(setRuns, setError);
    const timer = setInterval(refresh, pollMs);
    void refresh();
    return () => clearInterval(timer);
  }, [token, mayAsk]);
  const send = () => {
    setError(undefined);
    store(token, work.title, work.inputs).catch(setError);
  };
  return (
    <section className="stack" aria-label="Server">
      <h3>Server</h3>
      {needsToken && (
        <Entry type="password" aria-label="Token" placeholder="The server's token" value={token} onCommit={setToken} />
      )}
      <p className="row">
        <button type="button" disabled={!mayAsk} onClick={send}>
          <ServerIcon /> Send this run
        </button>
        <small>This stores your files on {location.host}. Only the parts that Fairground reads are sent.</small>
      </p>
      {error && <p role="alert">{error.message}</p>}
      {runs?.length === 0 && <p className="muted">The server has no stored runs.</p>}
      <ul className="entries" aria-label="Stored runs">
        {runs?.map((stored) => (
          <li key={stored.id} className="row">
            <span className="clip">{stored.name || stored.id}</span>
            <StateBadge state={stored.state} />
            <small className="push">{new Date(stored.createdAt).toLocaleString()}</small>
            <button
              type="button"
              aria-label={`Open ${stored.name || stored.id}`}
              onClick={() => open(token, stored).catch(setError)}
            >
              Open
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
