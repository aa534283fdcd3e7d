package strategy

import "slices"

// depthFirst is the search of DefaultResourceAwareStrategy, which inherits it from
// BaseResourceAwareStrategy.scheduleExecutorsOnNodes. GenericResourceAwareStrategy,
// ConstraintSolverStrategy and the two Old strategies use it too.
//
// Each executor takes the first slot that fits. If none does, the search takes back
// the executor before it, and tries that one's next slot.
func (s *search) depthFirst() (succeeded bool) {
	mustSort := true
	for !s.overLimit() && !s.threw {
		if !s.isBoundAcker(s.index) {
			if mustSort || s.topology.Strategy.SortNodesForEachExecutor && s.restartsNodeOrder() {
				s.nodeSorter.sort(&s.componentAt(s.index).Request)
				mustSort = false
			}
			if !s.placeOnBestNode() {
				s.recordFailure(s.Topography.root.nodes)
				if s.index == 0 {
					return s.atLastExecutor()
				}
				s.backtrack()
				mustSort = true
				continue
			}
		}
		if s.atLastExecutor() {
			return true
		}
		s.index++
	}
	return false
}

// placeOnBestNode skips as many slots as the executor has tried before. Storm does so even
// though it has sorted the nodes again, so the skipped slots may not be those that were tried.
func (s *search) placeOnBestNode() bool {
	skip := s.placements[s.index].triedSlots
	for n := range s.nodeSorter.all {
		if s.placeOn(n, &skip) {
			return true
		}
	}
	return false
}

// backtrack takes back the previous executor, and the ackers that were bound with it (SchedulingSearcherState.backtrack).
func (s *search) backtrack() {
	s.placements[s.index].triedSlots = 0
	s.index--
	for s.isBoundAcker(s.index) {
		s.index--
	}
	s.backtracks++
	placed := &s.placements[s.index]
	w := placed.slot.worker
	position := -1
	if w != nil {
		position = slices.Index(w.Executors, s.order[s.index])
	}
	if position < 0 {
		// An earlier freeWorkerWithAckers has removed the executor, and RasNode.freeSingleExecutor throws.
		s.threw = true
		return
	}
	w.Executors = slices.Delete(w.Executors, position, position+1)
	s.workerChanged(placed.slot, -1)
	if placed.withAckers {
		s.freeWorkerWithAckers(placed.slot)
	}
}
