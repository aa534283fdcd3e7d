package config

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/storm/resources"
	"github.com/fairground-sim/fairground/core/internal/storm/status"
)

// TopologyDetails is a topology as Nimbus hands it to the scheduler. All the copies
// that one entry of a scenario submits share it.
type TopologyDetails struct {
	Options
	// Components lists the user's components as written, and then those that Nimbus adds.
	Components []*Component
	// UserComponents and Executors are in the order of Storm's HashMaps of them.
	UserComponents []*Component
	Executors      []Executor

	Acker           *Component
	AckersPerWorker int

	// ExecutorTotal sums the executors' requests. SharedTotal counts each shared region once.
	ExecutorTotal resources.Request
	SharedTotal   resources.Size
	// NodeRegions are the shared regions that are charged once for each node.
	NodeRegions RegionSet

	// Rejection is nil if Nimbus accepts the topology.
	Rejection *status.Status

	byName  map[string]*Component
	regions []region
	// counted says that a submission gets far enough to raise Nimbus's counter.
	counted bool
}

// Component is a spout or a bolt.
type Component struct {
	Name string
	// Index is its position in TopologyDetails.Components.
	Index int
	// System says that Nimbus added it.
	System           bool
	Tasks, Executors int
	// Request is that of one executor.
	Request resources.Request
	Regions RegionSet

	// Parents and Children have no repeats. Children is in the order of Storm's HashSet of them.
	Parents, Children []*Component
	// ShuffledFrom lists the parents from which it reads with a shuffle grouping.
	ShuffledFrom []*Component

	// Incompatible lists the components with which it may not share a worker.
	Incompatible []*Component
	// MaxPerNode limits its executors on one node. Zero means no limit.
	MaxPerNode int

	parallelism int
	// readsSystem marks a bolt with an input from __system, which is not among its Parents.
	readsSystem bool
}

// Requested is the sum of the executors and the shared regions, which the priority strategies count.
func (t *TopologyDetails) Requested() resources.Vector {
	total := t.ExecutorTotal
	total.Size.Add(&t.SharedTotal)
	return total.Vector()
}

// RequestedMemory is the memory of the executors and the shared regions.
func (t *TopologyDetails) RequestedMemory() float64 {
	return t.ExecutorTotal.Memory() + t.SharedTotal.Memory()
}

// HasSpouts is TopologyDetails.hasSpouts.
func (t *TopologyDetails) HasSpouts() bool {
	return slices.ContainsFunc(t.UserComponents, func(c *Component) bool { return len(c.Parents) == 0 })
}

func (t *TopologyDetails) add(c *Component) *Component {
	c.Index = len(t.Components)
	c.Executors = min(c.parallelism, c.Tasks)
	t.Components = append(t.Components, c)
	t.byName[c.Name] = c
	return c
}

func (c *Component) nameHash() int32 { return java.StringHash(c.Name) }
