package storm

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
)

// lack is the check that refuses an executor. Of two, the later is nearer to a fit.
type lack int

const (
	nothing lack = iota
	lackOfGeneric
	lackOfRoom
	lackOfSlots
	// crowding is a component's limit for one node.
	crowding
	lackOfHeap
	// company is a worker's executors, beside which this one may not run.
	company
)

// miss is a check's answer, with the figures that it compared. The zero miss is a fit.
type miss struct {
	lack lack
	// kind indexes a room.
	kind       int
	need, have float64
}

// negligibleCPU is the minimum for a worker below which Storm takes it to have none.
const negligibleCPU = 0.001

// couldHold asks of a node's free resources alone, without shared memory.
func (s *search) couldHold(n *node, c *component) miss {
	for i, need := range c.load.generic[:s.run.generics] {
		if have := n.free[firstGeneric+i]; have < need {
			return miss{lackOfGeneric, firstGeneric + i, need, have}
		}
	}
	need := c.load.cpu
	if least := s.run.plan.minWorkerCPU; least >= negligibleCPU {
		need -= least // a worker may have that much to spare
	}
	if n.free[cpu] < need {
		return miss{lackOfRoom, cpu, c.load.cpu, n.free[cpu]}
	}
	if n.free[memory] < c.load.memory() {
		return miss{lackOfRoom, memory, c.load.memory(), n.free[memory]}
	}
	return miss{}
}

// fit asks whether an executor can join a worker, or start it if w is nil. The node must be one that couldHold it.
func (s *search) fit(n *node, w *worker, id executorID) miss {
	t := s.topology
	c := t.componentOf(id)
	own, regions, before := c.load.size, c.regions, size{}
	if w != nil {
		if t.oneExecutor || t.oneComponent && t.componentOf(w.executors[0]) != c || s.clashes(w, c) {
			return miss{lack: company}
		}
		own, regions, before = s.sizeWith(w, id), regions|w.regions, w.charged.size
	}
	after := s.run.chargeFor(t.graph, own, regions)
	if after.onHeap > t.maxHeap {
		return miss{lackOfHeap, memory, after.onHeap, t.maxHeap}
	}
	if added := after.cpu - before.cpu; added > n.free[cpu] {
		return miss{lackOfRoom, cpu, added, n.free[cpu]}
	}
	onNode := n.regionsOf(t)
	if added := (after.memory() + t.perNode(onNode|c.regions)) - (before.memory() + t.perNode(onNode)); added > n.free[memory] {
		return miss{lackOfRoom, memory, added, n.free[memory]}
	}
	if c.maxPerNode > 0 {
		if count := n.count(t, c); count >= c.maxPerNode {
			return miss{lack: crowding, need: float64(count + 1), have: float64(c.maxPerNode)}
		}
	}
	return miss{}
}

func (s *search) clashes(w *worker, c *component) bool {
	return len(c.incompatible) > 0 && slices.ContainsFunc(w.executors, func(id executorID) bool {
		return slices.Contains(c.incompatible, s.topology.componentOf(id))
	})
}

// count is how many executors of a component are on the node.
func (n *node) count(t *topology, c *component) (count int) {
	for _, w := range n.workers {
		for _, id := range w.executors {
			if w.topology == t && t.componentOf(id) == c {
				count++
			}
		}
	}
	return count
}

// sizeWith sums a worker's executors and one more.
func (s *search) sizeWith(w *worker, id executorID) (sum size) {
	if s.run.plan.exact {
		sum = w.own.size
		sum.grow(&s.topology.componentOf(id).load.size)
		return sum
	}
	s.scratch = s.joined(append(s.scratch[:0], w.executors...), id)
	for _, member := range s.scratch {
		sum.grow(&s.topology.componentOf(member).load.size)
	}
	s.run.spend(len(s.scratch))
	return sum
}

// joined adds an executor to a worker's, in place. Storm makes a new set of them, the newcomer first.
func (s *search) joined(executors []executorID, id executorID) []executorID {
	if s.run.plan.exact {
		return append(executors, id)
	}
	executors = slices.Insert(executors, 0, id)
	java.SortByHash(executors, len(executors), s.topology.hash)
	return executors
}
