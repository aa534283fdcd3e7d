package report

// Series is the queues' use of one resource on one partition, over time.
// Bucket i starts at StartMs + i×StepMs.
type Series struct {
	StartMs int64  `json:"startMs"`
	StepMs  int64  `json:"stepMs"`
	Label   string `json:"label"`
	// Resource names what the values measure; memory is in MiB.
	Resource string        `json:"resource"`
	Queues   []QueueSeries `json:"queues"`
}

// QueueSeries holds one value for each bucket of a Series.
type QueueSeries struct {
	Path string `json:"path"`
	// Used and Pending are means over the bucket, and Peak is the most used in it.
	Used    []float64 `json:"used"`
	Peak    []int64   `json:"peak"`
	Pending []float64 `json:"pending"`
	// Guaranteed and Max are the values at the bucket's end.
	Guaranteed []int64 `json:"guaranteed"`
	Max        []int64 `json:"max"`
	// FairShare and SteadyFairShare are too, under the FairScheduler.
	FairShare       []int64 `json:"fairShare,omitempty"`
	SteadyFairShare []int64 `json:"steadyFairShare,omitempty"`
	// Preempted counts the containers taken in the bucket, on any partition, or a
	// topology's evictions. It is left out if there are none.
	Preempted []int64 `json:"preempted,omitempty"`
}

// Timeline tells when each app waited, and for what.
type Timeline struct {
	// BusiestMs is a moment at which the most apps or topologies are in the cluster.
	BusiestMs int64 `json:"busiestMs"`
	// Waits parallels the final Report's Apps.
	Waits [][]Wait `json:"waits"`
	// Departed lists the queues that had left the tree by the end. They have series too.
	Departed []string `json:"departed,omitempty"`
}

// Wait is a stretch of an app's wait that has one cause.
type Wait struct {
	FromMs int64      `json:"fromMs"`
	ToMs   int64      `json:"toMs"`
	Cause  ReasonCode `json:"cause"`
}

// Occupancy is what a Report leaves out about the nodes.
type Occupancy struct {
	// Stranded gives, by node, what is free and of no use: each container or
	// executor of the workload that asks for it lacks something else there.
	Stranded map[string]Resources `json:"stranded"`
	// Containers are those of one node under YARN, oldest first.
	Containers []Container `json:"containers"`
}

// Container is one that runs on a node, or for which the node is reserved.
type Container struct {
	App   string `json:"app"`
	Queue string `json:"queue"`
	// Stage names the task's. It is empty for an AM.
	Stage     string    `json:"stage"`
	AM        bool      `json:"am,omitempty"`
	Reserved  bool      `json:"reserved,omitempty"`
	StartMs   int64     `json:"startMs"`
	Resources Resources `json:"resources"`
}

// DecisionKind is what a Decision did.
type DecisionKind string

// The kinds of decision. The comments list the fields that each one sets.
const (
	Admit     DecisionKind = "admit"     // App, Queue
	Reject    DecisionKind = "reject"    // App
	Allocate  DecisionKind = "allocate"  // App, Queue, Node, Resources
	Reserve   DecisionKind = "reserve"   // as Allocate; only when a node is first reserved
	Unreserve DecisionKind = "unreserve" // as Allocate; only when a reservation is given up unmet
	Release   DecisionKind = "release"   // as Allocate; any end of a container but Preempt
	Preempt   DecisionKind = "preempt"   // as Allocate
	Move      DecisionKind = "move"      // App, Queue; only when the move is accepted
	Refresh   DecisionKind = "refresh"   // nothing; only when the refresh is accepted
	End       DecisionKind = "end"       // App, State
)

// Decision is one entry in the sequence that the digest covers.
type Decision struct {
	TimeMs      int64        `json:"timeMs"`
	Kind        DecisionKind `json:"kind"`
	App         string       `json:"app,omitempty"`
	Queue       string       `json:"queue,omitempty"`
	Node        string       `json:"node,omitempty"`
	Resources   Resources    `json:"resources,omitempty"`
	Port        int          `json:"port,omitempty"`
	By          string       `json:"by,omitempty"`
	State       AppState     `json:"state,omitempty"`
	Allocations []Allocation `json:"allocations,omitempty"`
}
