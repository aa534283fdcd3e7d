import "./badges.css";
import type { AppState, Reason } from "../core/report";
import { causeName } from "../text/causes";

export function StateBadge({ state }: { state: AppState }) {
  return (
    <span className="state" data-state={state}>
      {state}
    </span>
  );
}

export function Why({ reason }: { reason: Reason }) {
  return (
    <div>
      <strong className="cause" data-cause={reason.code}>
        {causeName(reason.code)}
      </strong>
      <p className="message">{reason.message}</p>
    </div>
  );
}
