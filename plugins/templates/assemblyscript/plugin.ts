import { MEMORY, Node, Request, register } from "./fairground";

export { manifest, pick, place, share } from "./fairground";

register({ name: "my-plugin", score });

/** Rates a node that can take the request. The highest score wins: here, the node with the most memory left. */
function score(request: Request, node: Node): f64 {
  return node.free[MEMORY] - request.size[MEMORY];
}
