import { useState } from "react";
import type { Options } from "../../core/protocol";
import { runWith, useWorkspace } from "../../state/workspace";

export const sampleCluster = { nodes: 100, nodeSize: "memory=16Gi,vcores=8" };

/** The options as typed. They follow the run's whenever those change. */
export function useDraft(options: Options): [Options, (change: Options) => void] {
  const [draft, setDraft] = useState({ of: options, typed: options });
  const typed = draft.of === options ? draft.typed : options;
  return [typed, (change) => setDraft({ of: options, typed: { ...typed, ...change } })];
}

interface ClusterFieldsProps {
  draft: Options;
  onChange: (change: Options) => void;
  /** Whether the number of nodes must be given. */
  required?: boolean;
}

export function ClusterFields({ draft, onChange, required }: ClusterFieldsProps) {
  return (
    <>
      <label className="field">
        Nodes
        <input
          className="node-count"
          type="number"
          min={1}
          max={1e9}
          required={required}
          placeholder="as in files"
          value={draft.nodes ?? ""}
          onChange={({ target }) => onChange({ nodes: target.value ? target.valueAsNumber : undefined })}
        />
      </label>
      <label className="field">
        Node size
        <input
          className="node-size"
          spellCheck={false}
          placeholder={`e.g. ${sampleCluster.nodeSize}`}
          value={draft.nodeSize ?? ""}
          onChange={({ target }) => onChange({ nodeSize: target.value })}
        />
      </label>
    </>
  );
}

export function OptionsForm() {
  const [draft, change] = useDraft(useWorkspace((workspace) => workspace.options));
  return (
    <form
      className="options"
      aria-label="Options"
      onSubmit={(event) => {
        event.preventDefault();
        runWith(draft);
      }}
    >
      <ClusterFields draft={draft} onChange={change} />
      <label className="field">
        End at
        <input
          className="until"
          spellCheck={false}
          placeholder="e.g. 10m"
          value={draft.until ?? ""}
          onChange={({ target }) => change({ until: target.value })}
        />
      </label>
      <button type="submit">Run</button>
    </form>
  );
}
