// Spin never answers.
import { Node, Request, register } from "./fairground";

export { manifest, pick, place, share } from "./fairground";

register({ name: "spin", score });

function score(_request: Request, _node: Node): f64 {
  let turns: f64 = 0;
  while (turns >= 0) turns += 1;
  return turns;
}
