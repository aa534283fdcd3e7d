package report

// Topology is one Storm topology that has been submitted.
type Topology struct {
	Name string `json:"name"`
	// ID is the one that Nimbus gives. It is empty for a rejected topology.
	ID       string `json:"id"`
	User     string `json:"user"`
	Priority int    `json:"priority"`
	Strategy string `json:"strategy"`
	// State is Rejected, Accepted (while an executor has no worker), Running or Killed.
	State AppState `json:"state"`
	// Scheduled says that every executor has a worker.
	Scheduled bool `json:"scheduled"`
	// Status is the text that the Storm UI shows, without its timing.
	Status string `json:"status"`
	// Reason is set unless the topology is Scheduled. Shortfalls holds its figures.
	Reason     *Reason     `json:"reason,omitempty"`
	Shortfalls []Shortfall `json:"shortfalls,omitempty"`
	// Placed tells of a placement plugin's latest choice for it.
	Placed   string `json:"placed,omitempty"`
	SubmitMs int64  `json:"submitMs"`
	// StartMs is when it was first Scheduled, and FinishMs when it was killed.
	// Each is null until then. WaitMs runs from submission to the first of them.
	StartMs  *int64 `json:"startMs"`
	FinishMs *int64 `json:"finishMs"`
	WaitMs   int64  `json:"waitMs"`
	// TurnaroundMs runs from submission to its kill, or to the run's end.
	TurnaroundMs int64 `json:"turnaroundMs"`
	// Executors counts them all, ackers included, and Pending those with no worker.
	Executors int `json:"executors"`
	Pending   int `json:"pending"`
	// Requested counts each shared region once. Assigned counts it for each worker
	// or node that holds it, and has each worker's minimum CPU.
	Requested Amounts `json:"requested"`
	Assigned  Amounts `json:"assigned"`
	// SlotMemory is what the childopts settings imply for one worker and its log
	// writer. The scheduler does not look at it.
	SlotMemory float64 `json:"slotMemory"`
	// Evictions counts the times that it lost its workers to one of EvictedBy.
	// Evicted names the topologies that lost theirs to it.
	Evictions  int         `json:"evictions"`
	EvictedBy  []string    `json:"evictedBy,omitempty"`
	Evicted    []string    `json:"evicted,omitempty"`
	Components []Component `json:"components"`
	Workers    []Worker    `json:"workers"`
}

// Amounts is what Storm counts: CPU in points, of which a core has 100, and memory in MiB.
type Amounts struct {
	CPU float64 `json:"cpu"`
	// OnHeap and OffHeap are each the sum of a shared and a non-shared part.
	OnHeap           float64            `json:"onHeap"`
	OffHeap          float64            `json:"offHeap"`
	SharedOnHeap     float64            `json:"sharedOnHeap"`
	SharedOffHeap    float64            `json:"sharedOffHeap"`
	NonSharedOnHeap  float64            `json:"nonSharedOnHeap"`
	NonSharedOffHeap float64            `json:"nonSharedOffHeap"`
	Generic          map[string]float64 `json:"generic,omitempty"`
}

// Shortfall is something that ran out, and by how much.
type Shortfall struct {
	// Resource is cpu, memory, a generic resource's name, slots, heap, nodes,
	// executors or states (of the search).
	Resource  string  `json:"resource"`
	Needed    float64 `json:"needed"`
	Available float64 `json:"available"`
	Short     float64 `json:"short"`
	// Node is the one that came nearest to taking an executor. It is empty where
	// the figures are for the cluster or the topology.
	Node string `json:"node,omitempty"`
}

// Component is a spout, a bolt, or one that Nimbus adds, whose name starts with __.
type Component struct {
	Name      string   `json:"name"`
	Inputs    []string `json:"inputs,omitempty"`
	Executors int      `json:"executors"`
	Tasks     int      `json:"tasks"`
	// Requested is for one executor, with the shared regions that it names.
	Requested Amounts `json:"requested"`
}

// Worker is one JVM of a topology. Its amounts leave out memory shared across the node.
type Worker struct {
	Node      string     `json:"node"`
	Port      int        `json:"port"`
	Requested Amounts    `json:"requested"`
	Assigned  Amounts    `json:"assigned"`
	Executors []Executor `json:"executors"`
}

// Executor is a run of one component's tasks.
type Executor struct {
	Component string `json:"component"`
	FirstTask int    `json:"firstTask"`
	LastTask  int    `json:"lastTask"`
}

// Why a topology is not scheduled.
const (
	OutOfCPU     ReasonCode = "cpu"
	OutOfMemory  ReasonCode = "memory"
	OutOfGeneric ReasonCode = "generic-resource"
	OutOfSlots   ReasonCode = "slots"
	// MaxHeap means that one executor is too large for a worker's heap.
	MaxHeap     ReasonCode = "heap"
	SearchLimit ReasonCode = "search-limit"
	Constraint  ReasonCode = "constraint"
	// Isolation means that the round-robin strategy found no node free of other topologies.
	Isolation    ReasonCode = "isolation"
	NoSpout      ReasonCode = "no-spout"
	BadStrategy  ReasonCode = "strategy"
	MaxExecutors ReasonCode = "max-executors"
	// SystemInput means that a bolt reads from __system, at which the scheduler throws.
	SystemInput ReasonCode = "system-input"
	// NextRound means that the scheduler has not run since the topology lost workers.
	NextRound ReasonCode = "next-round"
)

// Storm's decisions, in which App is a topology. It also makes Admit, Reject and End.
const (
	// Launch starts a worker: App, Node, Port, Resources.
	Launch DecisionKind = "launch"
	// Evict takes all of App's workers for the topology By.
	Evict DecisionKind = "evict"
)
