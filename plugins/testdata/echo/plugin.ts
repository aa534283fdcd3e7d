// Logs all that it is told, and answers by simple rules. src/lib.rs does the same.
import { Answer, Ask, Cluster, choose, decline, log, Member, Node, numberParam, param, register } from "./fairground";

export { manifest, pick, place, share } from "./fairground";

register({
  name: "echo",
  params: [
    { name: "word", defaultValue: "plain", help: 'a "word" \\ é' },
    { name: "number", defaultValue: "2" },
  ],
  start: () => log(`start ${param("word")} ${i64(numberParam("number", 1, 9))}`),
  place: (cluster: Cluster, ask: Ask, legal: Node[]): Answer => {
    logCluster(cluster);
    logAsk(ask);
    log(`legal ${legal.map<i32>((node: Node) => node.id).join()}`);
    return ask.am ? decline("no AMs, café", 1500) : choose(legal[legal.length - 1].id, 0.5);
  },
  pick: (cluster: Cluster, node: Node, asks: Ask[]): Answer => {
    logCluster(cluster);
    log(`on ${node.name}`);
    for (let i = 0; i < asks.length; i++) logAsk(asks[i]);
    return choose(asks.length - 1, -2);
  },
  share: (parent: Member, children: Member[]): f64[][] => {
    log(`under ${parent.name} ${whole(parent.share)}`);
    const shares: f64[][] = [];
    for (let i = 0; i < children.length; i++) {
      const m = children[i];
      log(`member ${m.id} ${m.name} ${m.isUser} ${i64(m.weight)} ${m.priority} ${whole(m.min)} ${whole(m.max)} ${whole(m.used)} ${whole(m.demand)} ${whole(m.usedSeconds)}`);
      shares.push(m.min);
    }
    return shares;
  },
  intervalMs: 2500,
});

function whole(amounts: f64[]): string {
  return amounts.map<i64>((amount: f64) => i64(amount)).join();
}

function logCluster(c: Cluster): void {
  log(`cluster ${c.timeMs} ${c.scheduler} ${c.resources.join()} ${c.counted} ${whole(c.total)}`);
  const n = c.nodes[c.nodes.length - 1];
  log(`last ${n.id} ${n.name} ${n.rack} ${n.label} ${whole(n.capacity)} ${whole(n.free)} ${n.containers}`);
}

function logAsk(a: Ask): void {
  log(`ask ${whole(a.size)} ${a.am} ${a.hosts.join()} ${a.racks.join()} ${a.appId} ${a.app} ${a.stage} ${a.user} ${a.queue} ${a.submitMs} ${a.pending} ${a.durationMs} ${whole(a.remaining)} ${i64(a.fullness)}`);
}
