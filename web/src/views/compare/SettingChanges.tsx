import type { SettingChange } from "../../generated/report";
import { counted } from "../../text/format";

const maxRows = 200;

/** Lists the settings whose values differ between the two runs. */
export function SettingChanges({ changes }: { changes: SettingChange[] }) {
  return (
    <section className="setting-changes" aria-label="Settings that differ">
      {changes.length === 0 ? (
        <p className="muted">No setting differs from the baseline.</p>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        <div tabIndex={0}>
          <table className="facts">
            <thead>
              <tr>
                <th scope="col">{counted(changes.length, "setting differs", "settings differ")}</th>
                <th scope="col">Baseline</th>
                <th scope="col">This run</th>
              </tr>
            </thead>
            <tbody>
              {changes.slice(0, maxRows).map(({ name, a, b }) => (
                <tr key={name}>
                  <th scope="row">{name}</th>
                  <Value value={a} />
                  <Value value={b} />
                </tr>
              ))}
            </tbody>
          </table>
          {changes.length > maxRows && <p className="muted">and {counted(changes.length - maxRows, "other")}</p>}
        </div>
      )}
    </section>
  );
}

function Value({ value }: { value: string | null }) {
  return value ? <td>{value}</td> : <td className="muted">{value === null ? "not set" : "empty"}</td>;
}
