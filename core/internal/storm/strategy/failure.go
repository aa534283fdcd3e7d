package strategy

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/storm/cluster"
)

// AllBlacklisted is the reason of a search that had no node to try.
const AllBlacklisted = "every supervisor is blacklisted"

// failure is an executor that every node refused.
type failure struct {
	// index is the executor's position in the order.
	index int
	// closest is the refusal that came closest to a fit, and node is the node that gave it.
	closest refusal
	node    *cluster.Node
	// tried counts the nodes that refused, and causes counts them by cause.
	tried  int
	causes map[string]int
	// workers and boundAckers count those that the topology had at that point.
	workers, boundAckers int
	// isolated counts the nodes that a round robin may use. fitsOutside says that another node had room.
	isolated    int
	fitsOutside bool
}

// recordFailure keeps the refusals of the nodes that were tried, unless the search has already failed further on.
func (s *search) recordFailure(tried []*cluster.Node) {
	if s.furthest != nil && s.furthest.index >= s.index {
		return
	}
	f := &failure{
		index:       s.index,
		tried:       len(tried),
		causes:      map[string]int{},
		workers:     len(s.topology.Workers) + len(s.newWorkers()),
		boundAckers: s.boundAckers,
	}
	for _, n := range tried {
		refused := s.refusals[n.Index]
		if refused.check == freeSlot {
			// A free slot would not help an executor that is too large for any worker.
			inNewWorker := s.wouldFit(n, nil, s.order[s.index])
			if inNewWorker.check == workerHeap {
				refused = inNewWorker
			}
		}
		f.causes[s.causeName(refused)]++
		if f.node == nil || refused.isCloserThan(f.closest) {
			f.closest, f.node = refused, n
		}
	}
	s.furthest = f
	s.Cluster.Spend(len(tried) * cluster.EffortPerSortedItem)
}

func (r refusal) isCloserThan(other refusal) bool {
	if r.check != other.check {
		return r.check > other.check
	}
	return r.needed > 0 && r.available/r.needed > other.available/other.needed
}

func (s *search) causeName(r refusal) string {
	switch r.check {
	case genericResource, cpuOrMemory:
		return s.Cluster.Setup.Generics.Name(r.kind)
	case freeSlot:
		return "slots"
	case workerHeap:
		return "heap"
	default:
		return "a constraint"
	}
}

// recordIsolation adds to a round robin's failure whether a node that it may not use has room.
func (s *search) recordIsolation(isolated []*cluster.Node) {
	mayUse := make([]bool, len(s.Cluster.Nodes))
	for _, n := range isolated {
		mayUse[n.Index] = true
	}
	s.furthest.isolated = len(isolated)
	s.furthest.fitsOutside = slices.ContainsFunc(s.Topography.root.nodes, func(n *cluster.Node) bool {
		return !mayUse[n.Index] && s.checkNode(n).check == passed
	})
}
