package fair

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// This file has reserved containers, with which an app holds a node until there is room on it.
// They have nothing to do with the reservation system of plan_follower.go.

// assignReservedContainer starts a node's reserved container if it fits (FSAppAttempt.assignReservedContainer).
// It returns false if it gives the reservation up (FSAppAttempt.isValidReservation), so that others may have the node.
func (s *Scheduler) assignReservedContainer(node *cluster.Node) (wasValid bool) {
	ask := node.Reservation.Ask
	a := s.apps[ask.App.Index]
	if ask.Pending == 0 || !s.isLargeEnough(node, ask) || s.checkLimits(a, ask, &s.freeAtBeatStart, nil) != passed {
		s.sim.Unreserve(node)
		return false
	}
	if !s.hasRoomFor(node, ask) {
		return true
	}
	s.countOffer(a, ask, node)
	if s.checkNode(a, ask, node, nil) == passed {
		a.reservedNodes = remove(a.reservedNodes, node)
		s.containerStarted(a, s.sim.Allocate(ask, node))
		s.skip.reservationChanged(a, node)
	}
	return true
}

func (s *Scheduler) reserve(a *app, ask *cluster.Ask, node *cluster.Node) *cluster.Container {
	c := s.sim.Reserve(ask, node)
	a.reservedNodes = append(a.reservedNodes, node)
	s.skip.reservationChanged(a, node)
	return c
}

// mayReserve decides whether an app may reserve a node that has no room for its ask (FSAppAttempt.reserve).
// The limit of reservable-nodes does not apply on a host that the ask names, and is counted by rack on a rack that it names.
func (s *Scheduler) mayReserve(a *app, ask *cluster.Ask, node *cluster.Node) bool {
	if node.Reservation != nil || !s.isReservable(a, ask) || s.preemptor.IsPromised(node, a.preemption) {
		return false
	}
	switch yarn.LocalityOf(ask, node) {
	case yarn.NodeLocal:
		return true
	case yarn.RackLocal:
		rack := node.Spec.Rack
		return s.isUnderReservableNodes(a.reservedInRack(rack), len(s.nodes.racks[rack]))
	default:
		return s.mayReserveOffRack(a)
	}
}

// isReservable lets only a starved app reserve, and only for a large ask (FSAppAttempt.isReservable).
func (s *Scheduler) isReservable(a *app, ask *cluster.Ask) bool {
	return s.isStarved(a) && s.reachesReservationThreshold(a, ask)
}

// reachesReservationThreshold is FairScheduler.isAtLeastReservationThreshold.
func (s *Scheduler) reachesReservationThreshold(a *app, ask *cluster.Ask) bool {
	return s.calculator(a.leaf).Compare(&s.sim.Total, ask.Size, &s.options.ReservationThreshold) >= 0
}

func (s *Scheduler) mayReserveOffRack(a *app) bool {
	return s.isUnderReservableNodes(len(a.reservedNodes), s.sim.NodeCount)
}

// isUnderReservableNodes is the opposite of FSAppAttempt.reservationExceedsThreshold.
func (s *Scheduler) isUnderReservableNodes(reserved, nodes int) bool {
	limit := float32(float32(nodes) * s.options.ReservableNodes)
	return reserved < java.Int(math.Ceil(float64(limit)))
}

func (a *app) reservedInRack(rack string) (count int) {
	for _, node := range a.reservedNodes {
		if node.Spec.Rack == rack {
			count++
		}
	}
	return count
}
