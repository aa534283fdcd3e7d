package config

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
)

// Executor is a range of one component's tasks (ExecutorDetails). It is the unit that is placed and charged.
type Executor struct {
	Component           *Component
	FirstTask, LastTask int32
}

// ExecutorID indexes TopologyDetails.Executors.
type ExecutorID int32

// hash is ExecutorDetails.hashCode.
func (e Executor) hash() int32 { return e.FirstTask + 13*e.LastTask }

// ListHash is the hashCode of the list [first, last], by which Nimbus stores an executor.
func (e Executor) ListHash() int32 { return 31*(31+e.FirstTask) + e.LastTask }

// ExecutorHash is ExecutorDetails.hashCode.
func (t *TopologyDetails) ExecutorHash(id ExecutorID) int32 { return t.Executors[id].hash() }

// ComponentOf returns an executor's component.
func (t *TopologyDetails) ComponentOf(id ExecutorID) *Component { return t.Executors[id].Component }

// computeExecutors follows Nimbus.computeExecutors. Task ids go to the components in
// order of name. Each component's ids are cut into nearly equal ranges, the longer ones first.
func (t *TopologyDetails) computeExecutors() {
	components := slices.DeleteFunc(slices.Clone(t.Components), func(c *Component) bool { return c.Tasks == 0 })
	slices.SortFunc(components, func(a, b *Component) int { return java.CompareUTF16(a.Name, b.Name) })
	firstTask, next := make([]int, len(t.Components)), 1
	for _, c := range components {
		firstTask[c.Index] = next
		next += c.Tasks
	}
	var all []Executor
	for _, c := range java.MapOrder(components, java.DefaultCapacity, (*Component).nameHash) {
		first := firstTask[c.Index]
		for i := range c.Executors {
			tasks := (c.Tasks + c.Executors - 1 - i) / c.Executors
			all = append(all, Executor{Component: c, FirstTask: int32(first), LastTask: int32(first + tasks - 1)})
			first += tasks
		}
	}
	// Nimbus copies them through four hash tables. The order of each decides the order within the buckets of the next.
	all = java.MapOrder(all, java.CopyCapacity(len(all)), Executor.ListHash)
	all = java.MapOrder(all, java.DefaultCapacity, Executor.ListHash)
	all = java.MapOrder(all, java.DefaultCapacity, Executor.hash)
	t.Executors = java.MapOrder(all, java.PutAllCapacity(len(all)), Executor.hash)
	for _, e := range t.Executors {
		t.ExecutorTotal.Add(&e.Component.Request)
	}
}
