package fair

import (
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// yields keeps, from one search for victims to the next, a bound on the room that preemption could make on each node.
type yields struct {
	// ofNodes parallels the Sim's nodes. It is nil while nothing is known.
	ofNodes []yield `checkpoint:"drop"`
	// richer lists the apps that may have more to spare than at the last search.
	richer []*app
}

// yield is a node's room if every container went that could go on its own, or only every such task.
type yield struct {
	isKnown          bool
	most, sparingAMs resource.Vector
}

// forgetNode follows a change to a node's containers, reservation or promises.
func (y *yields) forgetNode(node *cluster.Node) {
	if y.ofNodes != nil {
		y.ofNodes[node.Index].isKnown = false
	}
}

// noteRicher follows a rise in an app's usage, a fall in its share, or a move.
func (y *yields) noteRicher(a *app) {
	if y.ofNodes == nil || a.isRicher {
		return
	}
	// When searches are this far apart, it is cheaper to start afresh.
	if a.isRicher, y.richer = true, append(y.richer, a); len(y.richer) > len(y.ofNodes) {
		y.ofNodes = nil
	}
}

// refreshYields comes before a search.
func (s *Scheduler) refreshYields() {
	y := &s.yields
	for _, a := range y.richer {
		if a.isRicher = false; y.ofNodes != nil && !a.stopped && s.keepsShareWithout(a, &s.smallest) {
			for _, c := range a.Containers {
				y.forgetNode(c.Node)
			}
		}
	}
	clear(y.richer)
	if y.richer = y.richer[:0]; y.ofNodes == nil {
		y.ofNodes = make([]yield, len(s.sim.Nodes))
	}
}

// mayYield reports whether preemption could make room for the size, by what was last known of the node.
func (s *Scheduler) mayYield(node *cluster.Node, size *resource.Vector, sparingAMs bool) bool {
	y := &s.yields.ofNodes[node.Index]
	if !y.isKnown {
		s.measureYield(node)
	}
	if sparingAMs {
		return s.fits(size, &y.sparingAMs)
	}
	return s.fits(size, &y.most)
}

func (s *Scheduler) measureYield(node *cluster.Node) {
	room := s.room(node)
	y := yield{true, room, room}
	for _, c := range node.Containers {
		if !c.MarkedForPreemption && s.canSpare(c, nil) {
			if y.most.Add(c.Size); !c.Ask.IsAM() {
				y.sparingAMs.Add(c.Size)
			}
		}
	}
	s.yields.ofNodes[node.Index] = y
}

// room is what is free on a node, and neither reserved nor promised.
func (s *Scheduler) room(node *cluster.Node) resource.Vector {
	var spoken resource.Vector
	if node.Reservation != nil {
		spoken = *node.Reservation.Size
	}
	for _, p := range s.preemption.promises[node.Index] {
		spoken.Add(&p.amount)
	}
	return less(node.Free, spoken)
}

// canSpare reports whether a container may die along with those already chosen.
func (s *Scheduler) canSpare(c *cluster.Container, chosen []*cluster.Container) bool {
	a := s.apps[c.App.Index]
	if !a.amMayDie && c.Ask.IsAM() {
		return false
	}
	loss := *c.Size
	for _, other := range chosen {
		if other.App == c.App {
			loss.Add(other.Size)
		}
	}
	return s.keepsShareWithout(a, &loss)
}

// keepsShareWithout reports whether an app may lose that much on top of its marked containers.
func (s *Scheduler) keepsShareWithout(a *app, loss *resource.Vector) bool {
	var left resource.Vector
	for i, amount := range loss[:s.types] {
		left[i] = a.Used[i] - a.doomed[i] - amount
	}
	return !a.leaf.protected && !s.isBelow(a.leaf, &left, &a.share)
}
