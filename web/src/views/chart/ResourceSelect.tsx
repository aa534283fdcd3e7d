import type { Run } from "../../state/workspace";

interface Props {
  run: Run;
  value: string;
  onChange: (resource: string) => void;
}

export function ResourceSelect({ run, value, onChange }: Props) {
  return (
    <select aria-label="Resource" value={value} onChange={({ target }) => onChange(target.value)}>
      {Object.keys(run.report.summary.utilization).map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}
