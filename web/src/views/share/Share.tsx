import { Download, Link } from "lucide-react";
import { useCallback, useState } from "react";
import { download } from "../../state/files";
import { currentWork } from "../../state/workspace";
import { findServer } from "../../storage/server";
import { linkTo, maxLinkBytes, packForSharing } from "../../storage/share";
import { formatBytes } from "../../text/format";
import { useAnswer } from "../useAnswer";
import { LeftOut } from "./LeftOut";
import { Server } from "./Server";

export default function Share() {
  const { value: shared, error } = useAnswer(useCallback(() => packForSharing(currentWork()), []));
  const { value: server } = useAnswer(findServer);
  const [isCopied, setIsCopied] = useState(false);
  if (error) return <p role="alert">{error.message}</p>;
  if (!shared) return <progress aria-label="Packing" />;
  const { work, leftOut, bundle } = shared;
  const link = bundle.length <= maxLinkBytes && linkTo(bundle);
  return (
    <>
      <p className="muted">
        This browser saves your work automatically. Use a link or a bundle to open it elsewhere, with your changes and
        your baseline.
      </p>
      <section className="stack">
        <h3>Link</h3>
        {link ? (
          <>
            <p className="row">
              <input
                readOnly
                aria-label="Link"
                className="wide"
                value={link}
                onFocus={({ target }) => target.select()}
              />
              {navigator.clipboard && (
                <button
                  type="button"
                  className="primary"
                  onClick={() => navigator.clipboard.writeText(link).then(() => setIsCopied(true))}
                >
                  <Link /> {isCopied ? "Copied" : "Copy"}
                </button>
              )}
            </p>
            <small>
              The link contains your files. They are in the part after #, which browsers do not send to a server.
            </small>
          </>
        ) : (
          <p>
            A link holds at most {formatBytes(maxLinkBytes)}, but this work needs {formatBytes(bundle.length)}. Use a
            bundle.
          </p>
        )}
      </section>
      <section className="stack">
        <h3>Bundle</h3>
        <p className="row">
          <button type="button" className="no-shrink" onClick={() => download("fairground-bundle.zip", bundle)}>
            <Download /> Export a bundle
          </button>
          <small>The zip has {formatBytes(bundle.length)}. Open it like any other file.</small>
        </p>
      </section>
      <LeftOut findings={leftOut} />
      {server && <Server needsToken={server.needsToken} work={work} />}
    </>
  );
}
