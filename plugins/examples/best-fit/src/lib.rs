//! Best-fit puts each container where it leaves the least memory, so that large gaps stay for large containers.

use fairground::{Cluster, Node, Param, Params, Plugin, Request, Score, MEMORY};

#[derive(Default)]
struct BestFit {
    spare_mib: f64,
}

impl Plugin for BestFit {
    const NAME: &'static str = "best-fit";
    const PARAMS: &'static [Param] =
        &[Param { name: "spareMiB", default: "0", help: "the memory that is left free on every node" }];

    fn start(&mut self, _: &Cluster, params: &Params) -> Result<(), String> {
        self.spare_mib = params.number("spareMiB", 0.0, 1e9)?;
        Ok(())
    }
}

impl Score for BestFit {
    fn filter(&self, request: &Request, node: &Node) -> bool {
        node.free[MEMORY] - request.size[MEMORY] >= self.spare_mib
    }

    fn score(&self, request: &Request, node: &Node) -> f64 {
        request.size[MEMORY] - node.free[MEMORY]
    }
}

fairground::export!(BestFit: score);
