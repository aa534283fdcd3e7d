import "./files.css";
import { useMemo } from "react";
import type { Inputs } from "../../state/files";
import { openInEditor } from "../../state/navigation";
import { counted } from "../../text/format";
import { changedFiles, changedOptions, type FileChange } from "./difference";

const maxLines = 300;

export function Changes({ from, to, context }: { from: Inputs; to: Inputs; context?: number }) {
  const files = useMemo(() => changedFiles(from, to, context), [from, to, context]);
  const options = changedOptions(from, to);
  if (files.length + options.length === 0) return <p className="muted">Nothing has changed yet.</p>;
  return (
    <div className="stack">
      {options.map((text) => (
        <p key={text}>{text}</p>
      ))}
      {files.map((change) => (
        <Patch key={change.name} change={change} />
      ))}
    </div>
  );
}

function Patch({ change: { name, kind, patch } }: { change: FileChange }) {
  const lines = (patch?.hunks ?? [])
    .flatMap(({ lines }, i) => (i > 0 ? [" …", ...lines] : lines))
    .filter((line) => !line.startsWith("\\"));
  return (
    <div className="patch">
      <p>
        <button type="button" className="link" onClick={() => openInEditor(name, patch?.hunks[0]?.newStart)}>
          {name}
        </button>{" "}
        <small>{kind}</small>
      </p>
      {lines.slice(0, maxLines).map((line, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: lines repeat, and have no state.
        <code key={i} data-sign={line[0]}>
          {line.slice(0, 400)}
        </code>
      ))}
      {lines.length > maxLines && <p className="muted">and {counted(lines.length - maxLines, "more line")}</p>}
    </div>
  );
}
