//! The inputs of a plugin's hooks.

/// An amount of each of [`Cluster::resources`].
pub type Resources = Vec<f64>;

/// The place of memory, in MiB, in [`Resources`].
pub const MEMORY: usize = 0;
/// The place of vcores under YARN, and of hundredths of a core under Storm.
pub const CPU: usize = 1;

/// The state at the moment of a call.
#[derive(Clone, Debug, Default)]
pub struct Cluster {
    pub time_ms: i64,
    /// `capacity`, `fair` or `storm`.
    pub scheduler: String,
    /// The names of the resources. The scheduler enforces the first `counted` of them.
    pub resources: Vec<String>,
    pub counted: usize,
    pub total: Resources,
    /// By ID. It is empty for a plugin that only shares.
    pub nodes: Vec<Node>,
}

/// One machine. One that has left the cluster has no capacity.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub id: usize,
    pub name: String,
    pub rack: String,
    pub label: String,
    pub capacity: Resources,
    pub free: Resources,
    pub containers: usize,
}

/// What one container needs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    pub size: Resources,
    pub am: bool,
    /// The node IDs, and the racks, where it would rather run.
    pub hosts: Vec<usize>,
    pub racks: Vec<String>,
}

/// An app's request for a number of identical containers.
#[derive(Clone, Debug, Default)]
pub struct Ask {
    pub request: Request,
    pub app_id: usize,
    pub app: String,
    pub stage: String,
    pub user: String,
    pub queue: String,
    pub submit_ms: i64,
    pub pending: i64,
    /// -1 if the containers have no set end.
    pub duration_ms: i64,
    /// The app's work that has not started, in resource-seconds.
    pub remaining: Resources,
    /// The use of the app's queue, divided by its share.
    pub fullness: f64,
}

/// A queue or a user.
#[derive(Clone, Debug, Default)]
pub struct Member {
    pub id: usize,
    pub name: String,
    pub is_user: bool,
    pub weight: f64,
    pub priority: i64,
    pub min: Resources,
    pub max: Resources,
    pub used: Resources,
    pub demand: Resources,
    pub used_seconds: Resources,
}

/// A member whose share is being divided.
pub struct Parent<'a> {
    pub member: &'a Member,
    pub share: &'a [f64],
    pub cluster: &'a Cluster,
}
