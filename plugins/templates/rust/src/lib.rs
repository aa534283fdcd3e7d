use fairground::{Node, Plugin, Request, Score, MEMORY};

#[derive(Default)]
struct Placer;

impl Plugin for Placer {
    const NAME: &'static str = "my-plugin";
}

impl Score for Placer {
    /// Rates a node that can take the request. The highest score wins: here, the node with the most memory left.
    fn score(&self, request: &Request, node: &Node) -> f64 {
        node.free[MEMORY] - request.size[MEMORY]
    }
}

fairground::export!(Placer: score);

#[test]
fn prefers_the_roomier_node() {
    let request = Request { size: vec![1024.0, 1.0], ..Request::default() };
    let node = |free| Node { capacity: vec![8192.0, 8.0], free: vec![free, 4.0], ..Node::default() };
    assert!(Placer.score(&request, &node(4096.0)) > Placer.score(&request, &node(2048.0)));
}
