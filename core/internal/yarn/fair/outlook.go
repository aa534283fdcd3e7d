package fair

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/sim"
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

// passesBy reports whether an offer of the node to the queue is sure to come to nothing.
func (s *Scheduler) passesBy(q *queue, node *sim.Node) bool {
	if !q.isAsking() || s.wouldExceed(q, &q.smallest) {
		return true
	}
	if q.eager > 0 || s.fits(&q.smallest, &node.Free) || s.sim.Steered() {
		return false
	}
	s.outcome.AnyNode = false
	return true
}

// noteAsks follows an app's being listed, or a change to its asks.
func (s *Scheduler) noteAsks(a *app) {
	smallest := resource.Vector{unbounded}
	if a.listed {
		smallest = *a.Asks[0].Size
		for _, ask := range a.Asks[1:] {
			s.lower(&smallest, ask.Size)
		}
	}
	if smallest != a.smallest {
		a.smallest = smallest
		for q := a.leaf; q != nil; q = q.parent {
			if q.loose = true; a.listed {
				s.lower(&q.smallest, &smallest)
			}
		}
	}
	s.noteEagerness(a)
}

// noteEagerness follows a change to anything that decides whether an app may reserve.
func (s *Scheduler) noteEagerness(a *app) {
	eager := a.listed && slices.ContainsFunc(a.Asks, func(ask *sim.Ask) bool {
		return ask.Spec.Locality != nil && s.options.waitsForPlaces || s.wantsFullNodes(a, ask)
	})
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
	q.loose, q.smallest = false, resource.Vector{}
	for i := range s.types {
		q.smallest[i] = unbounded
	}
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
