package storm

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
)

// executor is a run of one component's tasks, and the unit that is placed and charged.
type executor struct {
	component   *component
	first, last int32
}

// executorID indexes graph.executors.
type executorID int32

func (e executor) hash() int32 { return e.first + 13*e.last }

// pairHash is that of the list [first, last], by which Nimbus knows an executor.
func (e executor) pairHash() int32 { return 31*(31+e.first) + e.last }

func (g *graph) hash(id executorID) int32 { return g.executors[id].hash() }

func (g *graph) componentOf(id executorID) *component { return g.executors[id].component }

// numberExecutors gives out task ids in order of the components' names, and cuts
// each component's into near-equal runs, the longer first.
func (g *graph) numberExecutors() {
	staffed := slices.DeleteFunc(slices.Clone(g.components), func(c *component) bool { return c.tasks == 0 })
	slices.SortFunc(staffed, func(a, b *component) int { return java.CompareUTF16(a.name, b.name) })
	firstTask, next := make([]int, len(g.components)), 1
	for _, c := range staffed {
		firstTask[c.index], next = next, next+c.tasks
	}
	var all []executor
	for _, c := range java.MapOrder(staffed, java.DefaultCapacity, func(c *component) int32 { return java.StringHash(c.name) }) {
		for i, first := 0, firstTask[c.index]; i < c.executors; i++ {
			length := (c.tasks + c.executors - 1 - i) / c.executors
			all, first = append(all, executor{c, int32(first), int32(first + length - 1)}), first+length
		}
	}
	// Nimbus passes them through four tables, each of which settles the next one's collisions.
	all = java.MapOrder(all, java.CopyCapacity(len(all)), executor.pairHash)
	all = java.MapOrder(all, java.DefaultCapacity, executor.pairHash)
	all = java.MapOrder(all, java.DefaultCapacity, executor.hash)
	g.executors = java.MapOrder(all, java.PutAllCapacity(len(all)), executor.hash)
	for _, e := range g.executors {
		g.total.add(&e.component.load)
	}
}
