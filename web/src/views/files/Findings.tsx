import "./files.css";
import type { Finding } from "../../generated/report";
import { baseName } from "../../state/files";
import { goTo } from "../../state/viewpoint";

/** Links to a line of a file, and opens it in the editor. */
export function Place({ file, line, short }: { file: string; line: number; short?: boolean }) {
  const whole = line > 0 ? `${baseName(file)}:${line}` : baseName(file);
  return (
    <button type="button" className="link" title={whole} onClick={() => goTo(file, line)}>
      {short ? `line\u00a0${line}` : whole}
    </button>
  );
}

export function Findings({ findings }: { findings: Finding[] }) {
  const errorsFirst = findings.toSorted((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
  return (
    <ul className="findings">
      {errorsFirst.map(({ severity, file, line, message }) => (
        <li key={`${file}:${line}:${message}`} data-severity={severity}>
          <strong>{severity}</strong> {file && <Place file={file} line={line} />} {message}
        </li>
      ))}
    </ul>
  );
}
