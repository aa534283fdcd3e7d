import "./files.css";
import type { Finding } from "../../generated/report";
import { baseName } from "../../state/files";
import { openInEditor } from "../../state/navigation";

/** Links to a line of a file, and opens it in the editor. */
export function FileLink({ file, line, short }: { file: string; line: number; short?: boolean }) {
  const whole = line > 0 ? `${baseName(file)}:${line}` : baseName(file);
  return (
    <button type="button" className="link" title={whole} onClick={() => openInEditor(file, line)}>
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
          <strong>{severity}</strong> {file && <FileLink file={file} line={line} />} {message}
        </li>
      ))}
    </ul>
  );
}
