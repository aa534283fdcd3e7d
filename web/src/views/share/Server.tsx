import { Server as ServerIcon } from "lucide-react";
import { useEffect, useState } from "react";
import { navigate } from "../../state/navigation";
import { currentWork, newWork, openWork, type Work } from "../../state/workspace";
import { fetchStored, listStored, type StoredRun, store } from "../../storage/server";
import { StateBadge } from "../indicators";
import { TextField } from "../TextField";

const pollMs = 1500;

/** The token is kept in memory only, and is never stored. */
let rememberedToken = "";

async function open(token: string, stored: StoredRun): Promise<void> {
  const inputs = await fetchStored(token, stored);
  openWork({ ...newWork(stored.name || stored.id, inputs), baseline: currentWork().baseline });
  navigate({ dialog: undefined });
}

/** `work` is sent to the server, so its secrets must already be removed. */
export function Server({ needsToken, work }: { needsToken: boolean; work: Work }) {
  const [token, setToken] = useState(rememberedToken);
  const [runs, setRuns] = useState<StoredRun[]>();
  const [error, setError] = useState<Error>();
  const canConnect = !needsToken || token !== "";
  useEffect(() => {
    rememberedToken = token;
    setError(undefined);
    if (!canConnect) return;
    const refresh = () => listStored(token).then(setRuns, setError);
    const timer = setInterval(refresh, pollMs);
    void refresh();
    return () => clearInterval(timer);
  }, [token, canConnect]);
  const send = () => {
    setError(undefined);
    store(token, work.title, work.inputs).catch(setError);
  };
  return (
    <section className="stack" aria-label="Server">
      <h3>Server</h3>
      {needsToken && (
        <TextField
          type="password"
          aria-label="Token"
          placeholder="The server's token"
          value={token}
          onCommit={setToken}
        />
      )}
      <p className="row">
        <button type="button" className="no-shrink" disabled={!canConnect} onClick={send}>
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
