package storm

import (
	"math/bits"
	"slices"
)

// graph is a topology as Nimbus stores it. Its copies share it, and it never changes.
type graph struct {
	options
	// components lists the user's as written, then those that Nimbus adds.
	components []*component
	byName     map[string]*component
	// declared lists the user's in the order of Storm's table of them.
	declared []*component
	// executors are in the order of Storm's table of them.
	executors []executor
	regions   []region
	// nodeRegions are those that are charged for each node.
	nodeRegions regionSet

	acker           *component
	ackersPerWorker int
	// total sums the executors, and shared counts each region once.
	total  load
	shared size
	// refusal is set if Nimbus rejects the topology. It takes a number first if numbered.
	refusal  *verdict
	numbered bool
}

type component struct {
	name string
	// index is its place in graph.components.
	index                         int
	system                        bool
	parallelism, tasks, executors int
	load                          load
	regions                       regionSet
	// parents and children have no repeats. The children are in the order of Storm's set of them.
	parents, children []*component
	// shuffled lists the parents from which it reads by a shuffle.
	shuffled []*component

	// readsSystem marks a bolt with an input from __system, which is not among its parents.
	readsSystem bool

	incompatible []*component
	// maxPerNode is zero for no limit.
	maxPerNode int
}

// region is shared memory. Just one of its amounts is set.
type region struct {
	name string
	// perWorker has no CPU.
	perWorker size
	perNode   float64
}

// regionSet has a bit for each of a graph's regions.
type regionSet uint64

const maxRegions = 64

// withRegions adds to a worker's size the regions that are charged for each worker.
func (g *graph) withRegions(s size, set regionSet) size {
	for ; set != 0; set &= set - 1 {
		s.grow(&g.regions[bits.TrailingZeros64(uint64(set))].perWorker)
	}
	return s
}

// perNode sums the regions that are charged for each node.
func (g *graph) perNode(set regionSet) (total float64) {
	for set &= g.nodeRegions; set != 0; set &= set - 1 {
		total += g.regions[bits.TrailingZeros64(uint64(set))].perNode
	}
	return total
}

// requested is what the priority rules count.
func (g *graph) requested() room {
	whole := g.total
	whole.grow(&g.shared)
	return whole.room()
}

func (g *graph) hasSpout() bool {
	return slices.ContainsFunc(g.declared, func(c *component) bool { return len(c.parents) == 0 })
}

func (g *graph) add(c *component) *component {
	c.index, c.executors = len(g.components), min(c.parallelism, c.tasks)
	g.components, g.byName[c.name] = append(g.components, c), c
	return c
}
