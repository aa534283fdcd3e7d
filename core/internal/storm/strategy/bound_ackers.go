package strategy

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/storm/cluster"
)

// isBoundAcker reports whether the executor at an index of the order has been placed by bindAckers.
func (s *search) isBoundAcker(index int) bool {
	return index >= s.firstAcker && index < s.firstAcker+s.boundAckers
}

// bindAckers gives a worker its ackers as soon as it has another executor, and reports
// whether it added any (BaseResourceAwareStrategy.assignBoundAckersForNewWorkerSlot).
func (s *search) bindAckers(n *cluster.Node, slot *slot) bool {
	t := s.topology
	if t.OneExecutorPerWorker || t.OneComponentPerWorker || s.index >= s.firstAcker || slot.boundAckers > 0 {
		return false
	}
	freeHeap := t.MaxHeap - s.componentAt(s.index).Request.OnHeap
	fitInHeap := java.Int(math.Floor(freeHeap / t.Acker.Request.OnHeap))
	unplaced := len(s.order) - s.firstAcker - s.boundAckers
	for range min(fitInHeap, unplaced, t.AckersPerWorker) {
		id := s.order[s.firstAcker+s.boundAckers]
		if s.couldEverFit(n, t.Acker).check != passed || s.wouldFit(n, slot.worker, id).check != passed {
			break
		}
		s.assign(n, slot, id)
		s.boundAckers++
		slot.boundAckers++
	}
	return slot.boundAckers > 0
}

// freeWorkerWithAckers follows SchedulingSearcherState.freeWorkerSlotWithBoundAckers. It ends
// the whole worker, and so also loses any executor that was there before the ackers.
func (s *search) freeWorkerWithAckers(slot *slot) {
	removed := len(slot.worker.Executors)
	s.boundAckers -= slot.boundAckers
	slot.boundAckers, slot.worker.Executors = 0, nil
	s.workerChanged(slot, -removed)
}
