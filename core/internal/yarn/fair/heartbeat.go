package fair

import (
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/sim"
	"github.com/fairground-sim/fairground/core/internal/yarn"
)

// HasRoom implements sim.Scheduler.
func (s *Scheduler) HasRoom(node *sim.Node) bool { return s.fits(&s.smallest, &node.Free) }

// Repeat implements sim.Scheduler. A reserved node's idle beats count for nothing.
func (s *Scheduler) Repeat(*sim.Node, int64) {}

// Beat implements sim.Scheduler.
func (s *Scheduler) Beat(node *sim.Node) sim.Outcome {
	s.outcome, s.available = sim.Outcome{}, s.free()
	s.honourPromises(node)
	if node.Reservation != nil && s.keepsReservation(node) {
		return s.outcome
	}
	s.outcome.AnyNode, s.outcome.AnyFullNode = true, true
	if s.sim.Steered() {
		s.fillSteered(node)
	} else {
		s.fill(node)
	}
	return s.outcome
}

// fill offers a node again and again, until no one takes it or a cap is reached.
func (s *Scheduler) fill(node *sim.Node) {
	free := node.Free
	for count := 1; s.offerQueue(s.root, node) != nil && node.Reservation == nil && s.options.assignMultiple; count++ {
		if !s.options.dynamicMaxAssign {
			if count == s.options.maxAssign {
				return
			}
			continue
		}
		for i, amount := range free[:s.types] {
			if amount-node.Free[i] > amount/2 {
				return
			}
		}
	}
}

// offerQueue returns the container or the reservation that the offer came to, if any.
func (s *Scheduler) offerQueue(q *queue, node *sim.Node) *sim.Container {
	if s.passesBy(q, node) {
		return nil
	}
	if q.isLeaf {
		if c := s.offerLeaf(q, node); c != nil {
			return c
		}
	}
	for _, child := range q.inOrder() {
		if c := s.offerQueue(child, node); c != nil {
			return c
		}
	}
	s.tighten(q)
	return nil
}

func (s *Scheduler) offerLeaf(q *queue, node *sim.Node) *sim.Container {
	starting := q.starting
	if len(starting) > 0 && !s.admitsAM(q, &q.smallestAM, &s.available, nil) {
		starting = nil
	}
	if s.sim.Sharing() {
		return s.offerByUser(starting, q.asking, node)
	}
	for a := range merged(starting, q.asking) {
		if c := s.offerApp(a, node); c != nil {
			return c
		}
	}
	return nil
}

// offerApp finds the app's most urgent ask that would accept the node. If that
// one can neither run nor reserve there, the later ones are not tried.
func (s *Scheduler) offerApp(a *app, node *sim.Node) *sim.Container {
	if !s.isWithinAMLimit(a) {
		return nil
	}
	tried := false
	for _, ask := range a.Asks {
		if s.exceededMaximum(a.leaf, ask.Size) != nil {
			continue
		}
		if !tried && s.sim.Steered() {
			if c, decisive := s.steer(a, ask, node); decisive {
				return c
			}
		}
		s.outcome.AnyNode = false
		if !tried && s.fits(ask.Size, &node.Capacity) && s.acceptsPlace(a, ask, node) {
			if tried = true; s.fits(ask.Size, &node.Free) {
				return s.grant(a, s.sim.AllocateBeside(ask, node))
			} else if s.mayReserve(a, ask, node) {
				a.reserved = append(a.reserved, node)
				s.noteEagerness(a)
				return s.sim.Reserve(ask, node)
			}
		}
		if s.outcome.AnyFullNode && s.wantsFullNodes(a, ask) {
			s.outcome.AnyFullNode = false
		}
	}
	return nil
}

func (s *Scheduler) isWithinAMLimit(a *app) bool {
	return a.hasAM || s.admitsAM(a.leaf, a.AM.Size, &s.available, nil)
}

// keepsReservation is the whole beat of a reserved node, unless it gives the reservation up.
func (s *Scheduler) keepsReservation(node *sim.Node) bool {
	ask := node.Reservation.Ask
	a := s.apps[ask.App.Index]
	if ask.Pending == 0 || !s.fits(ask.Size, &node.Capacity) || s.exceededMaximum(a.leaf, ask.Size) != nil || !s.isWithinAMLimit(a) {
		s.sim.Unreserve(node)
		return false
	}
	if s.fits(ask.Size, &node.Free) && s.acceptsPlace(a, ask, node) {
		a.reserved = remove(a.reserved, node)
		s.grant(a, s.sim.Allocate(ask, node))
	}
	return true
}

// grant follows a container's start.
func (s *Scheduler) grant(a *app, c *sim.Container) *sim.Container {
	s.charge(a.leaf, c.Size, 1)
	s.relist(a)
	if !a.hasAM {
		a.hasAM = true
		a.leaf.amUsed.Add(c.Size)
	}
	s.notePlaced(a, c)
	s.redeem(a, c)
	return c
}

// mayReserve lets a starved app hold a node for a large ask.
func (s *Scheduler) mayReserve(a *app, ask *sim.Ask, node *sim.Node) bool {
	if node.Reservation != nil || !s.deservesReservation(a, ask) || s.promiseTo(a, node) != nil {
		return false
	}
	switch yarn.ClosenessOf(ask, node) {
	case yarn.OnHost:
		return true
	case yarn.OnRack:
		rack := s.cluster.racks[node.Spec.Rack]
		elsewhere := func(other *sim.Node) bool { return other.Spec.Rack != node.Spec.Rack }
		return s.isUnderReservationCap(len(slices.DeleteFunc(slices.Clone(a.reserved), elsewhere)), len(rack))
	default:
		return s.isUnderReservationCap(len(a.reserved), s.sim.NodeCount)
	}
}

func (s *Scheduler) deservesReservation(a *app, ask *sim.Ask) bool {
	return s.isStarved(a) && s.calculator(a.leaf).Compare(&s.sim.Cluster, ask.Size, &s.options.smallestReservation) >= 0
}

func (s *Scheduler) isStarved(a *app) bool {
	return s.isBelow(a.leaf, &a.Used, &a.share) || !a.belowMinShare.IsZero()
}

func (s *Scheduler) isUnderReservationCap(reserved, nodes int) bool {
	return reserved < java.Int(math.Ceil(float64(float32(float32(nodes)*s.options.reservableNodes))))
}

// wantsFullNodes reports whether the beat of some node with no room could matter to the ask.
func (s *Scheduler) wantsFullNodes(a *app, ask *sim.Ask) bool {
	if ask.Spec.Locality != nil {
		return s.countsOffers(a, ask) || s.deservesReservation(a, ask)
	}
	return s.isUnderReservationCap(len(a.reserved), s.sim.NodeCount) && s.deservesReservation(a, ask)
}
