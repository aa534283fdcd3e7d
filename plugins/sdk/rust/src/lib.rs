//! The SDK for Fairground plugins. A plugin is a type that implements [`Plugin`] and some of
//! [`Score`], [`Place`], [`Pick`] and [`Share`], and is named in [`export!`]:
//!
//! ```
//! use fairground::{Node, Plugin, Request, Score, MEMORY};
//!
//! #[derive(Default)]
//! struct Roomiest;
//!
//! impl Plugin for Roomiest {
//!     const NAME: &'static str = "roomiest";
//! }
//!
//! impl Score for Roomiest {
//!     fn score(&self, request: &Request, node: &Node) -> f64 {
//!         node.free[MEMORY] - request.size[MEMORY]
//!     }
//! }
//!
//! fairground::export!(Roomiest: score);
//! ```
//!
//! Build it as a `cdylib` for `wasm32-unknown-unknown`. It also compiles natively, for tests.

mod cluster;
mod host;
mod server;
mod wire;

pub use cluster::*;
pub use host::log;
#[doc(hidden)]
pub use {host::respond, server::Server};

/// What every plugin has. One value lives for the whole run.
pub trait Plugin: Default {
    const NAME: &'static str;
    const PARAMS: &'static [Param] = &[];
    /// How often [`Share::share`] is called.
    const INTERVAL_MS: i64 = 1000;

    /// Is called once, before any hook. An error ends the run.
    fn start(&mut self, _cluster: &Cluster, _params: &Params) -> Result<(), String> {
        Ok(())
    }
}

/// Placement by a rating of each node. Both methods must depend on their arguments alone, as
/// their answers are kept until the node changes.
pub trait Score {
    /// Rates a node that can take the request. The highest wins, and the lowest ID breaks a tie.
    fn score(&self, request: &Request, node: &Node) -> f64;

    /// Rules nodes out first. If it leaves none, the container waits.
    fn filter(&self, _request: &Request, _node: &Node) -> bool {
        true
    }
}

/// Replaces [`Score`] where a choice depends on the app, the time or other nodes.
pub trait Place {
    fn place(&mut self, cluster: &Cluster, ask: &Ask, legal: &[&Node]) -> Answer;
}

/// Chooses what runs on a node. Under YARN it is called instead of [`Score`] and [`Place`].
pub trait Pick {
    fn pick(&mut self, cluster: &Cluster, node: &Node, asks: &[Ask]) -> Answer;
}

/// Divides a parent's share.
pub trait Share {
    /// Returns a share for each child. They add up to no more than the parent's.
    fn share(&mut self, parent: &Parent, children: &[&Member]) -> Vec<Resources>;
}

/// What [`Place`] or [`Pick`] decides.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// A node's ID, or an index into the asks. The score only shows in explanations.
    Choose { index: usize, score: f64 },
    /// The hook is called again when something changes or, if it is positive, after `retry_ms`.
    Decline { reason: String, retry_ms: i64 },
}

/// A setting that a scenario may give.
pub struct Param {
    pub name: &'static str,
    pub default: &'static str,
    pub help: &'static str,
}

/// The value of each of a plugin's parameters.
#[derive(Default)]
pub struct Params(pub std::collections::BTreeMap<&'static str, String>);

impl Params {
    pub fn text(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    /// Reads a parameter that must be a number from `least` to `most`.
    pub fn number(&self, name: &str, least: f64, most: f64) -> Result<f64, String> {
        let text = self.text(name);
        text.parse()
            .ok()
            .filter(|value| (least..=most).contains(value))
            .ok_or_else(|| format!("the parameter {name} must be a number from {least} to {most}, not {text:?}"))
    }
}

/// Makes a type the module's plugin, with the hooks listed: `score` or `place`, `pick` and `share`.
#[macro_export]
macro_rules! export {
    ($plugin:ty: $($hook:ident),+) => {
        const _: () = {
            thread_local!(static SERVER: std::cell::RefCell<$crate::Server<$plugin>> = Default::default());
            $crate::export!(@hook manifest);
            $($crate::export!(@hook $hook);)+
        };
    };
    (@hook score) => { $crate::export!(@hook place as score); };
    (@hook $hook:ident) => { $crate::export!(@hook $hook as $hook); };
    (@hook $export:ident as $method:ident) => {
        #[no_mangle]
        extern "C" fn $export() -> i32 {
            SERVER.with(|server| $crate::respond(|input| server.borrow_mut().$method(input)))
        }
    };
}
