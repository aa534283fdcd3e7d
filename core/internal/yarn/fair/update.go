package fair

import (
	"github.com/fairground-sim/fairground/core/internal/resource"
)

// update is YARN's periodic one, but works out only what may have changed since the last.
func (s *Scheduler) update() {
	for _, a := range s.staleApps {
		if !a.stopped {
			s.updateAppDemand(a)
		}
	}
	clear(s.staleApps)
	s.staleApps = s.staleApps[:0]

	if s.root.stale {
		s.updateDemand(s.root)
		s.root.share = s.sim.Total
		s.updateShares(s.root)
	}
	if s.options.preempts {
		s.checkStarvation()
	}
}

func (s *Scheduler) markAppStale(a *app) {
	if !a.stale && s.options.updateIntervalMs > 0 {
		a.stale, s.staleApps = true, append(s.staleApps, a)
	}
}

func (s *Scheduler) updateAppDemand(a *app) {
	demand := a.Used
	for _, ask := range a.Asks {
		demand.AddTimes(ask.Size, ask.Pending)
	}
	if a.stale = false; demand.Equal(&a.demand) {
		return
	}
	if a.isAsking() {
		s.sim.Changed()
	}
	a.leaf.wanted.Sub(&a.demand)
	a.leaf.wanted.Add(&demand)
	a.leaf.markStale()
	a.demand = demand
	if weight := s.weightOf(a); weight != a.weight {
		a.weight, a.leaf.redivide = weight, true
	}
	s.relist(a, false)
}

func (s *Scheduler) updateDemand(q *queue) {
	demand := q.wanted
	for _, child := range q.children {
		if child.stale {
			s.updateDemand(child)
		}
		demand.Add(&child.demand)
	}
	if demand = resource.Min(demand, q.max); !demand.Equal(&q.demand) {
		q.demand = demand
		s.rerank(q)
	}
}

func (s *Scheduler) updateShares(q *queue) {
	if q.redivide {
		s.sim.SetShares(q.books, &q.share, &q.steady)
		if q.isLeaf {
			s.divideLeaf(q)
		} else {
			s.divideParent(q)
		}
	}
	q.stale, q.redivide = false, false
	for _, child := range q.children {
		if child.stale {
			s.updateShares(child)
		}
	}
}

// reassess follows a change to the cluster or the file, after which nothing worked out before holds.
func (s *Scheduler) reassess() {
	s.yields.ofNodes = nil
	s.root.walk(func(q *queue) {
		q.stale, q.redivide, q.shuffled = true, true, true
		s.rerank(q)
		s.reorderApps(q)
		s.publish(q)
		for _, a := range q.runnable {
			s.watchReserved(a)
		}
	})
}
