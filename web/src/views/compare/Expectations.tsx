import { partition } from "es-toolkit";
import type { Expectation } from "../../generated/report";
import { formatCount } from "../../text/format";

/** Shows whether each of the scenario's expectations was met. The missed ones come first. */
export function Expectations({ all }: { all: Expectation[] }) {
  if (all.length === 0) return null;
  const [met, missed] = partition(all, ({ passed }) => passed);
  return (
    <section className="expectations" aria-label="Expectations">
      <h3>
        Expectations: {formatCount(met.length)} of {formatCount(all.length)} met
      </h3>
      <ul>
        {[...missed, ...met].map(({ passed, message }, i) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: messages may repeat, and have no state.
          <li key={i}>
            <span className="delta" data-verdict={passed ? "better" : "worse"}>
              {passed ? "met" : "missed"}
            </span>{" "}
            {message}
          </li>
        ))}
      </ul>
    </section>
  );
}
