interface Props {
  name: string;
  hint?: string;
  value: string;
  onChange: (value: string) => void;
}

export function Search({ name, hint = name, value, onChange }: Props) {
  return (
    <input
      type="search"
      aria-label={name}
      placeholder={hint}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
