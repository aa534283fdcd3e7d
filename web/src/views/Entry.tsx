import { type ComponentProps, useState } from "react";

type Props = { value: string; onCommit: (value: string) => void } & ComponentProps<"input">;

/** A text field whose change counts at Enter, or when it is left. Escape takes the change back. */
export function Entry({ value, onCommit, ...rest }: Props) {
  const [draft, setDraft] = useState<{ of: string; typed: string; isSent?: boolean }>();
  if (draft && draft.of !== value) setDraft(undefined);
  const commit = () => {
    if (!draft || draft.isSent || draft.typed.trim() === value) return;
    setDraft({ ...draft, isSent: true });
    onCommit(draft.typed.trim());
  };
  return (
    <input
      {...rest}
      spellCheck={false}
      value={draft?.typed ?? value}
      onChange={({ target }) => setDraft({ of: value, typed: target.value })}
      onBlur={commit}
      onKeyDown={({ key }) => (key === "Enter" ? commit() : key === "Escape" && setDraft(undefined))}
    />
  );
}
