// Package report holds the simulator's output. docs/reference/report.md describes each
// field. Nothing here depends on the wall clock or the engine.
package report

// Version is the report format.
const Version = 1

// Resources maps a resource's name to an amount; memory is in MiB.
type Resources map[string]int64

// Report is the state at one moment of a run, and the totals up to it.
type Report struct {
	Version int   `json:"version"`
	TimeMs  int64 `json:"timeMs"`
	// Start is the clock time of time 0, if the scenario or a trace tells it.
	Start Start `json:"start,omitempty"`
	// Digest is a running hash of every decision, in order.
	Digest       string        `json:"digest"`
	Build        string        `json:"build"`
	Scheduler    string        `json:"scheduler"`
	Seed         int64         `json:"seed"`
	Plugins      []Plugin      `json:"plugins"`
	Passed       bool          `json:"passed"`
	Expectations []Expectation `json:"expectations"`
	Summary      Summary       `json:"summary"`
	Queues       []Queue       `json:"queues"`
	Apps         []App         `json:"apps"`
	Users        []User        `json:"users"`
	Nodes        []Node        `json:"nodes"`
	History      []History     `json:"history,omitempty"`
	Topologies   []Topology    `json:"topologies,omitempty"`
	Reservations []Reservation `json:"reservations,omitempty"`
	Findings     []Finding     `json:"findings"`
}

// Expectation is the outcome of one limit that the scenario set on the run.
type Expectation struct {
	Queue  string `json:"queue,omitempty"`
	User   string `json:"user,omitempty"`
	App    string `json:"app,omitempty"`
	Metric string `json:"metric"`
	// Resource is set if the expectation names one.
	Resource string `json:"resource,omitempty"`
	// Bound is min, max, by, maxIncrease or maxDecrease. Under the last two, Actual
	// is the rise or the fall from the baseline. Times are in milliseconds.
	Bound   string  `json:"bound"`
	Actual  float64 `json:"actual"`
	Limit   float64 `json:"limit"`
	Passed  bool    `json:"passed"`
	Message string  `json:"message"`
	File    string  `json:"file"`
	Line    int     `json:"line"`
}

// Summary holds the totals for the whole cluster.
type Summary struct {
	// Containers counts all that were allocated, AMs included.
	Containers int64 `json:"containers"`
	Preempted  int64 `json:"preempted"`
	// MakespanMs runs from the first submission to the last app's end.
	MakespanMs int64 `json:"makespanMs"`
	// Utilization is resource-time over capacity-time, per resource.
	Utilization  map[string]float64 `json:"utilization"`
	WaitMs       Waits              `json:"waitMs"`
	TurnaroundMs Waits              `json:"turnaroundMs"`
	// Unsubmitted counts the scenario's apps or topologies that the run did not reach.
	Unsubmitted int `json:"unsubmitted,omitempty"`
	// Fairness is Jain's index of use over entitlement among the leaves with
	// demand, averaged over time.
	Fairness float64 `json:"fairness"`
	// NodeHours sums the time for which each node was in a YARN cluster.
	NodeHours float64 `json:"nodeHours,omitempty"`
}

// Waits gives nearest-rank percentiles of a time, over the apps that were not
// rejected. Among turnarounds, an app that did not finish counts as the slowest.
type Waits struct {
	P50 int64 `json:"p50"`
	P95 int64 `json:"p95"`
	Max int64 `json:"max"`
}

// Queue is one queue, with its descendants' figures included. Queues are listed
// depth first. The embedded Partition is the default one.
type Queue struct {
	Path string `json:"path"`
	Leaf bool   `json:"leaf"`
	Partition
	Partitions map[string]Partition `json:"partitions,omitempty"`
	// Apps counts those admitted so far, and Containers those allocated.
	Apps         int   `json:"apps"`
	Containers   int64 `json:"containers"`
	Preempted    int64 `json:"preempted"`
	WaitMs       Waits `json:"waitMs"`
	TurnaroundMs Waits `json:"turnaroundMs"`
}

// Partition is a queue's standing on the nodes of one label.
type Partition struct {
	Guaranteed Resources `json:"guaranteed"`
	Max        Resources `json:"max"`
	// Used includes Reserved, as it does in the CapacityScheduler.
	Used     Resources `json:"used"`
	Reserved Resources `json:"reserved"`
	Pending  Resources `json:"pending"`
	// AMLimit is zero for a parent.
	AMLimit Resources `json:"amLimit"`
	// FairShare and SteadyFairShare are set under the FairScheduler.
	FairShare       Resources `json:"fairShare,omitempty"`
	SteadyFairShare Resources `json:"steadyFairShare,omitempty"`
	// MeanUsed and PeakUsed describe Used over the run.
	MeanUsed Resources `json:"meanUsed"`
	PeakUsed Resources `json:"peakUsed"`
}

// User is one user's holdings and waits, over all queues.
type User struct {
	Name         string    `json:"name"`
	Used         Resources `json:"used"`
	WaitMs       Waits     `json:"waitMs"`
	TurnaroundMs Waits     `json:"turnaroundMs"`
	// MeanUsed is the mean of Used over the run, under YARN.
	MeanUsed Resources `json:"meanUsed,omitempty"`
	// The rest is set under Storm, over the user's topologies that are alive.
	Guaranteed map[string]float64 `json:"guaranteed,omitempty"`
	Requested  *Amounts           `json:"requested,omitempty"`
	Assigned   *Amounts           `json:"assigned,omitempty"`
}

// Node is one node that is in the cluster.
type Node struct {
	Name       string    `json:"name"`
	Rack       string    `json:"rack"`
	Label      string    `json:"label,omitempty"`
	Capacity   Resources `json:"capacity"`
	Used       Resources `json:"used"`
	Containers int       `json:"containers"`
	// The rest is set under Storm, where Containers counts workers. A Blacklisted
	// node keeps its workers and takes no more.
	Host        string   `json:"host,omitempty"`
	Slots       int      `json:"slots,omitempty"`
	Executors   int      `json:"executors,omitempty"`
	Blacklisted bool     `json:"blacklisted,omitempty"`
	Requested   *Amounts `json:"requested,omitempty"`
	Assigned    *Amounts `json:"assigned,omitempty"`
}
