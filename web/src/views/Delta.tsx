import type { Changes } from "../core/answers";
import type { Metric } from "../text/metrics";

/** A change from the baseline. It is nothing if it is too small to show. */
export function Delta({ metric: { of, format, better }, changes }: { metric: Metric; changes?: Changes }) {
  const delta = (changes && of(changes)?.delta) ?? 0;
  const size = format(Math.abs(delta));
  if (size === format(0)) return null;
  const verdict = better && (Math.sign(delta) === better ? "better" : "worse");
  return (
    <span className="delta" data-verdict={verdict} title={`${verdict ?? "changed"} against the baseline`}>
      {delta > 0 ? "+" : "−"}
      {size}
    </span>
  );
}
