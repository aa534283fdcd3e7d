import "./inputs.css";
import { removeFile, useWorkspace } from "../../state/workspace";
import { formatBytes } from "../../text/format";
import { chooseFiles } from "./FileInput";
import { OptionsForm } from "./OptionsForm";

export function Inputs() {
  const example = useWorkspace((workspace) => workspace.example);
  const files = useWorkspace((workspace) => workspace.files);
  if (files.length === 0) return null;
  return (
    <section className="inputs" aria-label="Input">
      {example && <p className="story">{example.story}</p>}
      <ul className="files" aria-label="Files">
        {files.map(({ name, data }) => (
          <li key={name} className="chip">
            <span className="clip" title={name}>
              {name}
            </span>
            <small>{formatBytes(data.length)}</small>
            <button type="button" aria-label={`Remove ${name}`} onClick={() => removeFile(name)}>
              ×
            </button>
          </li>
        ))}
        <li>
          <button type="button" className="quiet" onClick={() => chooseFiles("add")}>
            Add files…
          </button>
        </li>
      </ul>
      <OptionsForm />
    </section>
  );
}
