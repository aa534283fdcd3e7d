import type { Finding } from "../../generated/report";
import "./share.css";

/** Lists what is left out of a link, a bundle or a stored run. */
export function LeftOut({ findings }: { findings: Finding[] }) {
  if (findings.length === 0) return null;
  return (
    <section className="stack" aria-label="Left out">
      <h3>Left out</h3>
      <small>
        Files can hold passwords and keys, so only what Fairground reads is shared. The result is the same, and your own
        files are not changed.
      </small>
      <ul className="left-out">
        {findings.map(({ file, message }) => (
          <li key={`${file}\n${message}`}>
            <b>{file}:</b> <small>{message}</small>
          </li>
        ))}
      </ul>
    </section>
  );
}
