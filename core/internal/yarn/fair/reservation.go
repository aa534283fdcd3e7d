package fair

import (
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// keepsReservation is the whole beat of a reserved node, unless it gives the reservation up.
func (s *Scheduler) keepsReservation(node *cluster.Node) bool {
	ask := node.Reservation.Ask
	a := s.apps[ask.App.Index]
	if ask.Pending == 0 || !s.fits(ask.Size, &node.Capacity) || s.exceededMaximum(a.leaf, ask.Size) != nil || !s.isWithinAMLimit(a) {
		s.sim.Unreserve(node)
		return false
	}
	if s.fits(ask.Size, &node.Free) && s.acceptsPlace(a, ask, node) {
		a.reserved = remove(a.reserved, node)
		s.grant(a, s.sim.Allocate(ask, node))
		s.watch(node)
	}
	return true
}

// watch has a node beat each second while it holds a promise, or a reservation that a beat might meet or give up.
func (s *Scheduler) watch(node *cluster.Node) {
	s.sim.Hints.Watch(node, len(s.preemption.promises[node.Index]) > 0 || node.Reservation != nil && !s.canOnlyWait(node))
}

// watchReserved follows a change to an app's asks or to its queue.
func (s *Scheduler) watchReserved(a *app) {
	for _, node := range a.reserved {
		s.watch(node)
	}
}

func (s *Scheduler) canOnlyWait(node *cluster.Node) bool {
	ask := node.Reservation.Ask
	if ask.Pending == 0 || ask.IsAM() || s.fits(ask.Size, &node.Free) || !s.fits(ask.Size, &node.Capacity) {
		return false
	}
	for q := s.apps[ask.App.Index].leaf; q != nil; q = q.parent {
		if slices.Min(q.max[:s.types]) != unbounded {
			return false
		}
	}
	return true
}

func (s *Scheduler) reserve(a *app, ask *cluster.Ask, node *cluster.Node) *cluster.Container {
	c := s.sim.Reserve(ask, node)
	a.reserved = append(a.reserved, node)
	s.noteEagerness(a)
	s.watch(node)
	return c
}

// mayReserve lets a starved app hold a node for a large ask.
func (s *Scheduler) mayReserve(a *app, ask *cluster.Ask, node *cluster.Node) bool {
	if node.Reservation != nil || !s.deservesReservation(a, ask) || s.promiseTo(a, node) != nil {
		return false
	}
	switch yarn.ClosenessOf(ask, node) {
	case yarn.OnHost:
		return true
	case yarn.OnRack:
		rack := s.cluster.racks[node.Spec.Rack]
		elsewhere := func(other *cluster.Node) bool { return other.Spec.Rack != node.Spec.Rack }
		return s.isUnderReservationCap(len(slices.DeleteFunc(slices.Clone(a.reserved), elsewhere)), len(rack))
	default:
		return s.isUnderReservationCap(len(a.reserved), s.sim.NodeCount)
	}
}

func (s *Scheduler) deservesReservation(a *app, ask *cluster.Ask) bool {
	return s.isStarved(a) && s.isLarge(a, ask)
}

func (s *Scheduler) isLarge(a *app, ask *cluster.Ask) bool {
	return s.calculator(a.leaf).Compare(&s.sim.Total, ask.Size, &s.options.smallestReservation) >= 0
}

func (s *Scheduler) isStarved(a *app) bool {
	return s.isBelow(a.leaf, &a.Used, &a.share) || !a.belowMinShare.IsZero()
}

func (s *Scheduler) isUnderReservationCap(reserved, nodes int) bool {
	return reserved < java.Int(math.Ceil(float64(float32(float32(nodes)*s.options.reservableNodes))))
}

// wantsFullNodes reports whether the beat of some node with no room could matter to the ask.
func (s *Scheduler) wantsFullNodes(a *app, ask *cluster.Ask) bool {
	if ask.Spec.Locality != nil {
		return s.countsOffers(a, ask) || s.deservesReservation(a, ask)
	}
	return s.isUnderReservationCap(len(a.reserved), s.sim.NodeCount) && s.deservesReservation(a, ask)
}
