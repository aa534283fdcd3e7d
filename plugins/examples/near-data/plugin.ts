// Near-data runs each container on a host that it asks for, else in one of its racks, else on the roomiest node.
import { MEMORY, Node, numberParam, Request, register } from "./fairground";

export { manifest, pick, place, share } from "./fairground";

let rackWorth: f64;

register({
  name: "near-data",
  params: [{ name: "rackWorth", defaultValue: "1", help: "what the right rack is worth, where an empty node is worth 1" }],
  start: () => {
    rackWorth = numberParam("rackWorth", 0, 1000);
  },
  score,
});

function score(request: Request, node: Node): f64 {
  const room = node.free[MEMORY] / (node.capacity[MEMORY] + 1);
  if (request.hosts.includes(node.id)) return room + rackWorth + 1;
  return request.racks.includes(node.rack) ? room + rackWorth : room;
}
