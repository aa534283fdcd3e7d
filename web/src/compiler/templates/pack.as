// This plugin packs nodes tightly, which keeps whole nodes free for large containers.
import { CPU, MEMORY, Node, numberParam, Request, register } from "./fairground";

export { manifest, pick, place, share } from "./fairground";

let cpuWeight: f64;

register({
  name: "pack",
  params: [{ name: "cpuWeight", defaultValue: "1", help: "how much cores count compared with memory" }],
  start: () => {
    cpuWeight = numberParam("cpuWeight", 0, 100);
  },
  score,
});

/** Returns the fraction of a resource that would be left on the node. */
function left(request: Request, node: Node, resource: i32): f64 {
  return (node.free[resource] - request.size[resource]) / max(node.capacity[resource], 1);
}

/** Rates a node that can take the request. The highest score wins. */
function score(request: Request, node: Node): f64 {
  return -left(request, node, MEMORY) - cpuWeight * left(request, node, CPU);
}
