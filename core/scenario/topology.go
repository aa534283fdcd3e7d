package scenario

// Topology is one Storm topology or, with a Count, that many, submitted Every
// apart and named Name-0, Name-1 and so on.
type Topology struct {
	Name   string   `json:"name"`
	User   string   `json:"user,omitempty"`
	Submit Duration `json:"submit,omitempty"`
	Count  *int     `json:"count,omitempty"`
	Every  Duration `json:"every,omitempty"`
	// Config overrides the cluster's for this topology.
	Config Config `json:"config,omitempty"`
	// Components may be left out of an entry that amends an earlier file's topology of that name.
	Components []Component `json:"components,omitempty"`
	Source     Source      `json:"-"`
}

// Component is a bolt or, if it has no Inputs, a spout. Its amounts are for each
// executor; one that is nil comes from the configuration.
type Component struct {
	Name string `json:"name"`
	// Parallelism is the number of executors. Nil is one.
	Parallelism *int `json:"parallelism,omitempty"`
	// Tasks are divided among the executors. Nil is one for each.
	Tasks *int `json:"tasks,omitempty"`
	// CPU is in points, of which a core has 100.
	CPU     *float64   `json:"cpu,omitempty"`
	OnHeap  *Megabytes `json:"onHeap,omitempty"`
	OffHeap *Megabytes `json:"offHeap,omitempty"`
	// Resources are the generic ones, such as gpu.count.
	Resources map[string]float64 `json:"resources,omitempty"`
	Inputs    []Input            `json:"inputs,omitempty"`
	Shared    []SharedMemory     `json:"shared,omitempty"`
	Source    Source             `json:"-"`
}

// Megabytes is an amount of memory in MiB, which Storm calls MB. A file may give it a unit.
type Megabytes float64

// Input is a stream that a bolt reads. A file may give just the name in From.
type Input struct {
	From string `json:"from"`
	// Grouping is shuffle (the default), localOrShuffle, fields, partialKey, all,
	// global, direct, none or custom.
	Grouping string `json:"grouping,omitempty"`
}

// SharedMemory is a region that is charged once, however many executors name it.
type SharedMemory struct {
	Name string `json:"name"`
	// Kind is SharedOnHeap, SharedOffHeapWorker or SharedOffHeapNode.
	Kind string    `json:"kind"`
	Size Megabytes `json:"size"`
}

// The kinds of shared memory. The first two are charged for each worker, and the last for each node.
const (
	SharedOnHeap        = "onHeap"
	SharedOffHeapWorker = "offHeapWorker"
	SharedOffHeapNode   = "offHeapNode"
)
