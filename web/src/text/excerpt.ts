export interface Line {
  number: number;
  text: string;
}

const maxLineLength = 400;

/** A line, counted from 1, with those around it. It is empty if the text has no such line. */
export function excerpt(text: string, line: number, around: number): Line[] {
  const lines = text.split(/\r\n|\r|\n/, line + around);
  if (line < 1 || line > lines.length) return [];
  const first = Math.max(1, line - around);
  return lines.slice(first - 1).map((whole, i) => ({
    number: first + i,
    text: whole.length > maxLineLength ? `${whole.slice(0, maxLineLength)}…` : whole,
  }));
}

/** Unlike Blob.text, a FileReader heeds a byte-order mark, as the core does. */
export function readText(data: Uint8Array<ArrayBuffer>): Promise<string> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.readAsText(new Blob([data]));
  });
}
