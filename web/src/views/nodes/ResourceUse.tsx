import type { Node as ClusterNode } from "../../generated/report";
import { formatAmount, unitOf } from "../../text/format";
import { Meter } from "../indicators";

export function ResourceUse({
  node,
  resource,
  stranded = 0,
}: {
  node: ClusterNode;
  resource: string;
  stranded?: number;
}) {
  const [used = 0, capacity = 0] = [node.used[resource], node.capacity[resource]];
  if (capacity === 0) return null;
  return (
    <div>
      <p className="row">
        <small>{unitOf(resource)}</small>
        <small className="push">
          {formatAmount(used, resource)} of {formatAmount(capacity, resource)}
          {stranded > 0 && `, ${formatAmount(stranded, resource)} stranded`}
        </small>
      </p>
      <Meter whole={capacity} bars={{ stranded: stranded && capacity, used }} />
    </div>
  );
}
