package strategy

import (
	"github.com/fairground-sim/fairground/core/internal/storm/cluster"
	"github.com/fairground-sim/fairground/core/internal/storm/config"
)

// maxEffort replaces Storm's time limit on a search. Storm would reach its limit long before this one.
const maxEffort = 500_000_000

// search is the state of one attempt to place a topology (SchedulingSearcherState).
// It puts workers on the real nodes as it goes.
type search struct {
	Env
	topology   *cluster.Topology
	nodeSorter *nodeSorter

	// order lists the executors to place, and index is the current one.
	order []config.ExecutorID
	index int
	// placements is parallel to order.
	placements []placement
	// The ackers run from firstAcker to the end of order. The first boundAckers
	// of them have been placed early, each in the worker of another executor.
	firstAcker, boundAckers int

	// slots is indexed by node, and is nil for a node that is not yet in visited.
	slots   [][]slot
	visited []*cluster.Node
	scratch []config.ExecutorID

	states, backtracks int
	startEffort        int
	// threw says that Storm's search would have thrown an exception.
	threw bool

	// refusals is indexed by node, and holds the latest reason for which each refused an executor.
	refusals []refusal
	// furthest is the failure that came latest in the order.
	furthest *failure
}

// placement is where an executor went.
type placement struct {
	slot *slot
	// triedSlots counts the slots that the executor has tried since the search came to it.
	triedSlots int
	// withAckers says that ackers were bound to the worker together with it.
	withAckers bool
}

func newSearch(env Env, t *cluster.Topology) *search {
	s := &search{
		Env:        env,
		topology:   t,
		nodeSorter: newNodeSorter(env, t),
		slots:      make([][]slot, len(env.Cluster.Nodes)),
		refusals:   make([]refusal, len(env.Cluster.Nodes)),
	}
	s.order, s.firstAcker = sortExecutors(t)
	s.placements = make([]placement, len(s.order))
	s.Cluster.Spend(len(t.Executors) * cluster.EffortPerSortedItem)
	s.startEffort = s.Cluster.Effort
	return s
}

func (s *search) componentAt(index int) *config.Component {
	return s.topology.ComponentOf(s.order[index])
}

// overLimit is SchedulingSearcherState.areSearchLimitsExceeded.
func (s *search) overLimit() bool { return s.states > s.topology.MaxStates || s.outOfTime() }

func (s *search) outOfTime() bool { return s.Cluster.Effort-s.startEffort > maxEffort }

// atLastExecutor is SchedulingSearcherState.areAllExecsScheduled, Storm's test of success.
// Storm also uses it after a failure. So a search succeeds without its last executor
// if that is the only one, or if a round robin finds no slot for it.
func (s *search) atLastExecutor() bool { return s.index == len(s.order)-1 }

// restartsNodeOrder says when Storm goes back to the best node. It is meant to do so at each
// new component. But SchedulingSearcherState.isExecCompDifferentFromPrior is inverted, so
// it does so when the component is the same as before.
func (s *search) restartsNodeOrder() bool {
	return s.index == 0 || s.componentAt(s.index) == s.componentAt(s.index-1)
}

// placeOn puts the current executor in the node's first slot that fits, or records
// why the node refused it. It first skips up to skip slots, and lowers skip by that many.
func (s *search) placeOn(n *cluster.Node, skip *int) bool {
	s.Cluster.Spend(1)
	refused := &s.refusals[n.Index]
	*refused = s.couldEverFit(n, s.componentAt(s.index))
	if refused.check != passed {
		return false
	}
	slots := s.slotsOf(n)
	skipped := min(*skip, len(slots))
	*skip -= skipped

	// The node's reason is that of a free slot, if it has one.
	refused.check = freeSlot
	id, placed := s.order[s.index], &s.placements[s.index]
	for i := skipped; i < len(slots); i++ {
		slot := &slots[i]
		s.Cluster.Spend(1)
		placed.triedSlots++
		answer := s.wouldFit(n, slot.worker, id)
		if answer.check == passed {
			s.states++
			s.assign(n, slot, id)
			placed.slot, placed.withAckers = slot, s.bindAckers(n, slot)
			return true
		}
		if slot.worker == nil {
			*refused = answer
		}
	}
	return false
}

// assign adds an executor to a slot's worker, which it starts if necessary (RasNode.assignSingleExecutor).
func (s *search) assign(n *cluster.Node, slot *slot, id config.ExecutorID) {
	if slot.worker == nil {
		slot.worker = &cluster.Worker{Topology: s.topology, Node: n, Port: slot.port}
		n.Workers = append(n.Workers, slot.worker)
	}
	slot.worker.Executors = s.withExecutor(slot.worker.Executors, id)
	s.workerChanged(slot, 1)
}

// workerChanged must follow each change to a worker's executors. When a worker ends, Storm does
// not recompute the memory that is shared on its node, so that stays charged until finish.
func (s *search) workerChanged(slot *slot, addedExecutors int) {
	w, n := slot.worker, slot.worker.Node
	if len(w.Executors) == 0 {
		slot.worker = nil
		n.RemoveWorker(w)
	} else {
		s.Cluster.UpdateWorker(w)
		n.UpdateShared(s.topology)
	}
	s.Cluster.UpdateNode(n)
	s.nodeSorter.nodeChanged(n, addedExecutors)
	s.Cluster.Spend(cluster.EffortPerWorker + len(w.Executors))
}

// newWorkers lists the workers that the search has on the nodes now.
func (s *search) newWorkers() (workers []*cluster.Worker) {
	for _, n := range s.visited {
		for _, slot := range s.slots[n.Index] {
			if slot.worker != nil {
				workers = append(workers, slot.worker)
			}
		}
	}
	return workers
}

// finish brings the nodes up to date, and returns the new workers.
func (s *search) finish() []*cluster.Worker {
	for _, n := range s.visited {
		n.UpdateShared(s.topology)
		s.Cluster.UpdateNode(n)
	}
	return s.newWorkers()
}
