import { openExample, useWorkspace } from "../../state/workspace";

export function ExamplePicker() {
  const examples = useWorkspace((workspace) => workspace.examples);
  const example = useWorkspace((workspace) => workspace.example);
  return (
    <label className="field">
      Example
      <select
        value={example?.name ?? ""}
        disabled={examples.length === 0}
        onChange={({ target }) => {
          const chosen = examples.find(({ name }) => name === target.value);
          if (chosen) openExample(chosen);
        }}
      >
        {!example && <option value="">Choose one…</option>}
        {examples.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}
