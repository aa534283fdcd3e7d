import { type ComponentProps, useState } from "react";

type Props = { value: string; onCommit: (value: string) => void } & ComponentProps<"input">;

/** This text field commits a change on Enter, or when it loses focus. Escape discards the change. */
export function TextField({ value, onCommit, ...rest }: Props) {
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
