//! Logs all that it is told, and answers by simple rules. plugin.ts does the same.

use fairground::*;

#[derive(Default)]
struct Echo;

impl Plugin for Echo {
    const NAME: &'static str = "echo";
    const PARAMS: &'static [Param] = &[
        Param { name: "word", default: "plain", help: "a \"word\" \\ é" },
        Param { name: "number", default: "2", help: "" },
    ];
    const INTERVAL_MS: i64 = 2500;

    fn start(&mut self, _: &Cluster, params: &Params) -> Result<(), String> {
        log(&format!("start {} {}", params.text("word"), params.number("number", 1.0, 9.0)?));
        Ok(())
    }
}

impl Place for Echo {
    fn place(&mut self, cluster: &Cluster, ask: &Ask, legal: &[&Node]) -> Answer {
        log_cluster(cluster);
        log_ask(ask);
        log(&format!("legal {}", join(legal.iter().map(|node| node.id))));
        if ask.request.am {
            return Answer::Decline { reason: "no AMs, café".into(), retry_ms: 1500 };
        }
        Answer::Choose { index: legal[legal.len() - 1].id, score: 0.5 }
    }
}

impl Pick for Echo {
    fn pick(&mut self, cluster: &Cluster, node: &Node, asks: &[Ask]) -> Answer {
        log_cluster(cluster);
        log(&format!("on {}", node.name));
        asks.iter().for_each(log_ask);
        Answer::Choose { index: asks.len() - 1, score: -2.0 }
    }
}

impl Share for Echo {
    fn share(&mut self, parent: &Parent, children: &[&Member]) -> Vec<Resources> {
        log(&format!("under {} {}", parent.member.name, join(parent.share)));
        for m in children {
            let amounts = [&m.min, &m.max, &m.used, &m.demand, &m.used_seconds].map(join).join(" ");
            log(&format!("member {} {} {} {} {} {amounts}", m.id, m.name, m.is_user, m.weight, m.priority));
        }
        children.iter().map(|child| child.min.clone()).collect()
    }
}

export!(Echo: place, pick, share);

fn join(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}

fn log_cluster(c: &Cluster) {
    log(&format!("cluster {} {} {} {} {}", c.time_ms, c.scheduler, join(&c.resources), c.counted, join(&c.total)));
    let n = &c.nodes[c.nodes.len() - 1];
    let room = format!("{} {} {}", join(&n.capacity), join(&n.free), n.containers);
    log(&format!("last {} {} {} {} {room}", n.id, n.name, n.rack, n.label));
}

fn log_ask(a: &Ask) {
    let r = &a.request;
    let request = format!("{} {} {} {}", join(&r.size), r.am, join(&r.hosts), join(&r.racks));
    let whose = format!("{} {} {} {} {}", a.app_id, a.app, a.stage, a.user, a.queue);
    let work = format!("{} {} {} {}", a.submit_ms, a.pending, a.duration_ms, join(&a.remaining));
    log(&format!("ask {request} {whose} {work} {}", a.fullness));
}
