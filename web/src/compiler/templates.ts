import starter from "@plugins/templates/assemblyscript/plugin.ts?raw";
import evenShares from "./templates/even-shares.as?raw";
import keepGpus from "./templates/keep-gpus.as?raw";
import pack from "./templates/pack.as?raw";

export { starter };

export const templates = new Map([
  ["Spread over nodes", starter],
  ["Pack nodes tightly", pack],
  ["Keep GPU nodes free", keepGpus],
  ["Share evenly", evenShares],
]);
