//! Turns the host's calls into those of a plugin's traits.

use crate::wire::{encode, Reader};
use crate::{host, Answer, Ask, Cluster, Member, Params, Parent, Pick, Place, Plugin, Request, Score, Share};

/// How many kinds of request keep their scores.
const KEPT_REQUESTS: usize = 64;

type Output = Result<Vec<u8>, String>;

#[derive(Default)]
pub struct Server<P> {
    plugin: P,
    cluster: Cluster,
    /// The number of calls so far, and for each node the call at which it last changed.
    calls: u64,
    changed_at: Vec<u64>,
    ratings: Vec<(Request, Vec<Rating>)>,
    asks: Vec<Ask>,
    members: Vec<Member>,
}

#[derive(Clone, Default)]
struct Rating {
    call: u64,
    /// None for a node that the filter rules out.
    score: Option<f64>,
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " "))
}

impl<P: Plugin> Server<P> {
    pub fn manifest(&self, _input: &[u8]) -> Output {
        let params: Vec<_> = P::PARAMS
            .iter()
            .map(|p| format!(r#"{{"name":{},"default":{},"help":{}}}"#, quote(p.name), quote(p.default), quote(p.help)))
            .collect();
        let (name, params, interval) = (quote(P::NAME), params.join(","), P::INTERVAL_MS);
        Ok(format!(r#"{{"name":{name},"abi":1,"params":[{params}],"intervalMs":{interval}}}"#).into_bytes())
    }

    /// Brings the cluster up to date.
    fn begin<'a>(&mut self, input: &'a [u8]) -> Result<Reader<'a>, String> {
        let cluster = &mut self.cluster;
        let mut r = Reader { rest: input, resources: cluster.resources.len() };
        cluster.time_ms = r.long();
        if r.flag() {
            (cluster.scheduler, cluster.resources, cluster.counted) = (r.text(), r.list(Reader::text), r.index());
            r.resources = cluster.resources.len();
        }
        cluster.total = r.amounts();
        self.calls += 1;
        for node in r.list(Reader::node) {
            let id = node.id;
            if id == cluster.nodes.len() {
                cluster.nodes.push(node);
                self.changed_at.push(self.calls);
            } else {
                (cluster.nodes[id], self.changed_at[id]) = (node, self.calls);
            }
        }
        if self.calls == 1 {
            let values = P::PARAMS.iter().map(|p| (p.name, host::param(p.name).unwrap_or(p.default.into())));
            self.plugin.start(cluster, &Params(values.collect()))?;
        }
        Ok(r)
    }

    fn begin_place(&mut self, input: &[u8]) -> Result<(Ask, Vec<usize>), String> {
        let mut r = self.begin(input)?;
        let ask = r.ask(None);
        r.long(); // how many containers it may place; this SDK places one
        Ok((ask, r.ids()))
    }

    pub fn score(&mut self, input: &[u8]) -> Output
    where
        P: Score,
    {
        let (Ask { request, .. }, legal) = self.begin_place(input)?;
        let kind = self.ratings.iter().position(|(known, _)| *known == request).unwrap_or_else(|| {
            self.ratings.truncate(KEPT_REQUESTS - 1);
            self.ratings.insert(0, (request.clone(), Vec::new()));
            0
        });
        let ratings = &mut self.ratings[kind].1;
        ratings.resize(self.cluster.nodes.len(), Rating::default());
        let mut best: Option<(usize, f64)> = None;
        for id in legal {
            if ratings[id].call < self.changed_at[id] {
                let node = &self.cluster.nodes[id];
                let score = self.plugin.filter(&request, node).then(|| self.plugin.score(&request, node));
                if score.is_some_and(f64::is_nan) {
                    return Err(format!("its score for {} is NaN", node.name));
                }
                ratings[id] = Rating { call: self.calls, score };
            }
            match (ratings[id].score, best) {
                (Some(score), Some((_, highest))) if score <= highest => {}
                (Some(score), _) => best = Some((id, score)),
                (None, _) => {}
            }
        }
        Ok(encode(match best {
            Some((index, score)) => Answer::Choose { index, score },
            None => Answer::Decline { reason: "its filter passes none".into(), retry_ms: 0 },
        }))
    }

    pub fn place(&mut self, input: &[u8]) -> Output
    where
        P: Place,
    {
        let (ask, legal) = self.begin_place(input)?;
        let legal: Vec<_> = legal.iter().map(|&id| &self.cluster.nodes[id]).collect();
        Ok(encode(self.plugin.place(&self.cluster, &ask, &legal)))
    }

    pub fn pick(&mut self, input: &[u8]) -> Output
    where
        P: Pick,
    {
        let mut r = self.begin(input)?;
        let node = &self.cluster.nodes[r.index()];
        self.asks = r.list(|r| {
            let known = r.maybe_index().map(|before| &self.asks[before]);
            r.ask(known)
        });
        Ok(encode(self.plugin.pick(&self.cluster, node, &self.asks)))
    }

    /// Divides each parent's share in turn, from the roots down.
    pub fn share(&mut self, input: &[u8]) -> Output
    where
        P: Share,
    {
        let mut r = self.begin(input)?;
        let (mut shares, mut families) = (Vec::new(), Vec::<Vec<usize>>::new());
        self.members = r.list(|r| {
            let member = r.maybe_index().map_or_else(|| r.member(), |before| self.members[before].clone());
            if let Some(parent) = r.maybe_index() {
                families[parent].push(shares.len());
            }
            shares.push(member.max.clone());
            families.push(Vec::new());
            member
        });
        for (i, family) in families.iter().enumerate().filter(|(_, family)| !family.is_empty()) {
            let member = &self.members[i];
            let children: Vec<_> = family.iter().map(|&child| &self.members[child]).collect();
            let given = self.plugin.share(&Parent { member, share: &shares[i], cluster: &self.cluster }, &children);
            if given.len() != family.len() || given.iter().any(|share| share.len() != r.resources) {
                return Err(format!("under {}, share must give each child an amount of each resource", member.name));
            }
            for (&child, share) in family.iter().zip(given) {
                shares[child] = share;
            }
        }
        Ok(shares.iter().flatten().flat_map(|amount| amount.to_le_bytes()).collect())
    }
}
