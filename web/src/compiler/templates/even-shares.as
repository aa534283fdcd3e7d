// This plugin gives the same share to every queue or user that has demand. It ignores the configuration.
import { Cluster, Member, register } from "./fairground";

export { manifest, pick, place, share } from "./fairground";

register({ name: "even-shares", share: divide, intervalMs: 5000 });

/** Returns a share for each child. They must add up to no more than the parent's. */
function divide(parent: Member, children: Member[], cluster: Cluster): f64[][] {
  const shares = new Array<f64[]>();
  for (let i = 0; i < children.length; i++) shares.push(new Array<f64>(cluster.resources.length));

  for (let resource = 0; resource < cluster.resources.length; resource++) {
    let wanting = 0;
    for (let i = 0; i < children.length; i++) {
      if (children[i].demand[resource] > 0) wanting++;
    }
    for (let i = 0; i < children.length; i++) {
      if (children[i].demand[resource] > 0) shares[i][resource] = floor(parent.share[resource] / wanting);
    }
  }
  return shares;
}
