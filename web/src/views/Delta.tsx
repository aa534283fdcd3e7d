import type { Changes } from "../generated/report";
import { type Metric, partialNote } from "../text/metrics";

/** Shows a change from the baseline, unless it rounds to zero. */
export function Delta({ metric: { of, format, better }, changes }: { metric: Metric; changes?: Changes }) {
  const { delta = 0, partialA, partialB } = (changes && of(changes)) ?? {};
  const size = format(Math.abs(delta));
  if (size === format(0)) return null;
  // The shorter time may be shorter only because its apps did not finish.
  if (delta < 0 ? partialB : partialA) return <small title={partialNote}>change unknown</small>;
  const verdict = better && (Math.sign(delta) === better ? "better" : "worse");
  return (
    <span className="delta" data-verdict={verdict} title={`${verdict ?? "changed"} compared with the baseline`}>
      {delta > 0 ? "+" : "−"}
      {size}
    </span>
  );
}
