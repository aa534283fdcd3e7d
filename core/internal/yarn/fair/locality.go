package fair

import (
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// wish is the state of a stage that names hosts or racks.
type wish struct {
	ask *cluster.Ask
	// settles is the farthest that the ask will go for now. It counts offers once offered is set.
	settles yarn.Closeness
	offered bool
	offers  int64
	// sinceMs stands in for offers under continuous scheduling. It is the time of the first, or of the last loosening.
	sinceMs int64

	// pending is the ask's as last seen. The places are kept only for preemption.
	pending int64
	places  []place
}

// place is a host or a rack, with the containers that YARN still takes to be
// wanted there. Only one placed there lowers the count, so it can outlast the ask.
type place struct {
	name string
	// host is nil for a rack.
	host *cluster.Node
	left int64
}

// noteWish follows an AM's asks, each of which names all its tasks at each place.
func (s *Scheduler) noteWish(a *app, ask *cluster.Ask) {
	w := a.wishes[ask.Stage]
	if w == nil {
		if a.wishes == nil {
			a.wishes = map[int]*wish{}
		}
		w = &wish{ask: ask}
		a.wishes[ask.Stage] = w
	}
	if w.pending != ask.Pending && s.options.preempts {
		w.places = s.placesOf(ask)
	}
	w.pending = ask.Pending
}

// acceptsPlace counts an offer, and reports whether the node is near enough.
func (s *Scheduler) acceptsPlace(a *app, ask *cluster.Ask, node *cluster.Node) bool {
	if ask.Spec.Locality == nil || !s.options.waitsForPlaces {
		return true
	}
	w := a.wishes[ask.Stage]
	if s.options.passIntervalMs > 0 {
		s.timeOffer(w)
	} else if s.countsOffers(a, ask) {
		// Two levels and the last count each take at most an offer from every node.
		s.outcome.CounterMoved, s.outcome.WaitS = true, 3*int64(len(s.sim.Nodes)+2)
		if w.offers++; w.offered && w.settles < yarn.OffRack && float64(w.offers) > s.offersToPass(w) {
			w.settles, w.offers = w.settles+1, 0
		}
		w.offered = true
	}
	return yarn.ClosenessOf(ask, node) <= w.settles
}

// timeOffer loosens a wish that has waited long enough.
func (s *Scheduler) timeOffer(w *wish) {
	if w.settles == yarn.OffRack {
		return
	}
	s.outcome.CounterMoved, s.outcome.WaitS = true, int64(min(s.options.delays[0]+s.options.delays[1], patienceMs))/1000+4
	if nowMs := s.sim.Now(); !w.offered {
		w.offered, w.sinceMs = true, nowMs
	} else if float64(nowMs-w.sinceMs) > s.options.delays[w.settles] {
		w.settles, w.sinceMs = w.settles+1, nowMs
	}
}

func (s *Scheduler) offersToPass(w *wish) float64 {
	return float64(s.sim.NodeCount) * s.options.delays[w.settles]
}

// countsOffers reports whether one more offer would change anything. The count goes
// on at the last level, and is still there if a near container tightens the level
// again; but no threshold is above the number of nodes.
func (s *Scheduler) countsOffers(a *app, ask *cluster.Ask) bool {
	w := a.wishes[ask.Stage]
	if s.options.waitsForPlaces && s.options.passIntervalMs > 0 {
		return w.settles < yarn.OffRack
	}
	return s.options.waitsForPlaces && (w.offers <= int64(len(s.sim.Nodes)) || w.settles < yarn.OffRack && float64(w.offers) > s.offersToPass(w))
}

// notePlaced follows a container's start.
func (s *Scheduler) notePlaced(a *app, c *cluster.Container) {
	if c.Ask.Spec.Locality == nil {
		return
	}
	w := a.wishes[c.Ask.Stage]
	w.settles, w.pending = min(w.settles, yarn.ClosenessOf(c.Ask, c.Node)), c.Ask.Pending
	for i := range w.places {
		if p := &w.places[i]; p.host == c.Node || p.host == nil && p.name == c.Node.Spec.Rack {
			p.left--
		}
	}
}
