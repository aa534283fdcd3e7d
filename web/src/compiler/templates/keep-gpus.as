// This plugin sends work that needs no GPU to other nodes first, so that GPU nodes stay free.
import { CPU, Cluster, log, MEMORY, Node, Request, register } from "./fairground";

export { manifest, pick, place, share } from "./fairground";

register({ name: "keep-gpus", start, score });

function start(cluster: Cluster): void {
  log(`the resources are ${cluster.resources.join(", ")}`);
}

function score(request: Request, node: Node): f64 {
  let score = node.free[MEMORY] / max(node.capacity[MEMORY], 1);
  // Every resource after memory and cores is a scarce one, such as a GPU.
  for (let resource = CPU + 1; resource < request.size.length; resource++) {
    if (node.capacity[resource] > 0 && request.size[resource] === 0) score -= 10;
  }
  return score;
}
