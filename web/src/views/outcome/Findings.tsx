import { useEffect, useState } from "react";
import type { Finding } from "../../core/report";
import type { UserFile } from "../../state/files";
import { useWorkspace } from "../../state/workspace";
import { excerpt, type Line, readText } from "../../text/excerpt";

export function Findings({ findings }: { findings: Finding[] }) {
  const files = useWorkspace((workspace) => workspace.files);
  const errorsFirst = findings.toSorted((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
  return (
    <ul className="findings">
      {errorsFirst.map(({ severity, file, line, message }) => {
        const source = files.find(({ name }) => name === file);
        return (
          <li key={`${file}:${line}:${message}`} data-severity={severity}>
            <p>
              <span className="severity">{severity}</span> {file && <code>{line > 0 ? `${file}:${line}` : file}</code>}
            </p>
            <p>{message}</p>
            {source && line > 0 && <Excerpt file={source} line={line} around={severity === "error" ? 2 : 0} />}
          </li>
        );
      })}
    </ul>
  );
}

// Many findings may point into one large file.
const texts = new WeakMap<UserFile, Promise<string>>();

function Excerpt({ file, line, around }: { file: UserFile; line: number; around: number }) {
  const [lines, setLines] = useState<Line[]>([]);
  useEffect(() => {
    const text = texts.get(file) ?? readText(file.data);
    texts.set(file, text);
    void text.then((whole) => setLines(excerpt(whole, line, around)));
  }, [file, line, around]);
  if (lines.length === 0) return null;
  return (
    <pre className="excerpt">
      {lines.map(({ number, text }) => (
        <span key={number} className="line" data-blamed={number === line}>
          <span className="number">{number}</span>
          {number === line ? <mark>{text}</mark> : <span>{text}</span>}
        </span>
      ))}
    </pre>
  );
}
