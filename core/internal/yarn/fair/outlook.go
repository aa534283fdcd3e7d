package fair

import (
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// outlook sums up the asks of the listed apps under a queue, so that an offer
// which none of them could take costs one check and not one for each app.
type outlook struct {
	// smallest is at most any of the asks. It may be less than it need be while loose is set.
	smallest resource.Vector
	loose    bool
	// eager counts the apps to which a node can matter though nothing fits on it.
	eager int
}

// appetite is what its leaf's outlook knows of an app.
type appetite struct {
	smallest resource.Vector
	// large: some ask is worth a reservation. picky: some ask names places, and so may count offers or reserve past the cap.
	large, picky bool
	eager        bool
}

func noAsk() resource.Vector {
	return resource.Vector{unbounded, unbounded, unbounded, unbounded, unbounded, unbounded, unbounded, unbounded}
}

// passesBy reports whether an offer of the node to the queue is sure to come to nothing.
func (s *Scheduler) passesBy(q *queue, node *cluster.Node) bool {
	return !q.isAsking() || s.wouldExceed(q, &q.smallest) || s.hasNoUseFor(node, &q.smallest, q.eager > 0)
}

func (s *Scheduler) hasNoUseFor(node *cluster.Node, smallest *resource.Vector, eager bool) bool {
	if eager || s.fits(smallest, &node.Free) || s.sim.Hooks.HasPlacement() {
		return false
	}
	s.outcome.AnyNode = false
	return true
}

// noteAsks follows an app's being listed or struck off, or a change to its asks or to the cluster.
func (s *Scheduler) noteAsks(a *app) {
	smallest := noAsk()
	a.large, a.picky = false, false
	for i := 0; a.listed && i < len(a.Asks); i++ {
		ask := a.Asks[i]
		s.lower(&smallest, ask.Size)
		large := s.isLarge(a, ask)
		a.large, a.picky = a.large || large, a.picky || ask.Spec.Locality != nil && (large || s.options.waitsForPlaces)
	}
	if !smallest.Equal(&a.smallest) {
		a.smallest = smallest
		for q := a.leaf; q != nil; q = q.parent {
			q.loose = true
			s.lower(&q.smallest, &smallest)
		}
	}
	s.noteEagerness(a)
}

// noteEagerness follows a change to anything else that decides whether an app may reserve.
func (s *Scheduler) noteEagerness(a *app) {
	eager := a.picky || a.large && s.isStarved(a) && s.isUnderReservationCap(len(a.reserved), s.sim.NodeCount)
	if eager == a.eager {
		return
	}
	change := -1
	if a.eager = eager; eager {
		change = 1
	}
	for q := a.leaf; q != nil; q = q.parent {
		q.eager += change
	}
}

// tighten follows an offer that went through the queue in vain, and so costs no more than that did.
func (s *Scheduler) tighten(q *queue) {
	if !q.loose {
		return
	}
	q.loose, q.smallest = false, noAsk()
	for _, child := range q.contenders {
		s.lower(&q.smallest, &child.smallest)
		q.loose = q.loose || child.loose
	}
	for _, line := range [...][]*app{q.starting, q.asking} {
		for _, a := range line {
			s.lower(&q.smallest, &a.smallest)
		}
	}
}

func (s *Scheduler) lower(bound, to *resource.Vector) {
	for i, amount := range to[:s.types] {
		bound[i] = min(bound[i], amount)
	}
}
