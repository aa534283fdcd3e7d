package capacity

import (
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/heartbeat"
)

// HasRoom implements sim.Scheduler.
func (s *Scheduler) HasRoom(node *cluster.Node) bool {
	if s.killableByNode == nil {
		return s.calc.Fits(s.minAllocation(), &node.Free)
	}
	room := resource.Sum(node.Free, s.KillableOn(node))
	return s.calc.Fits(s.minAllocation(), &room)
}

// Beat implements sim.Scheduler.
func (s *Scheduler) Beat(node *cluster.Node) heartbeat.Outcome {
	s.outcome = heartbeat.Outcome{}
	if node.Reservation != nil {
		s.retryReservation(node)
	} else if s.HasRoom(node) {
		s.outcome.AnyNode = true
		s.fill(node)
	}
	return s.outcome
}

// fill offers a node again and again, until no one takes it or a cap is reached.
// A proposal counts toward the caps even if its commit fails.
func (s *Scheduler) fill(node *cluster.Node) {
	options := &s.tree.Options
	proposals, offSwitch, failures := 0, 0, 0
	for s.HasRoom(node) {
		o := offer{node: node, partition: node.Partition}
		if !s.offerTree(&o) {
			if o.borrowing = s.sim.Plan.Partitions[node.Partition].Lends; !o.borrowing || !s.offerTree(&o) {
				return
			}
		}
		if !s.commit(&o) {
			failures++
		}
		if proposals++; o.closeness == yarn.OffRack {
			offSwitch++
		}
		if o.reserve || !options.MultipleAssignments || offSwitch >= options.MaxOffSwitch ||
			options.MaxAssignments != -1 && proposals >= options.MaxAssignments || failures >= maxFailedCommits {
			return
		}
	}
}

// maxFailedCommits ends a loop in which the real scheduler, with no cap on
// assignments, would propose the same container for ever.
const maxFailedCommits = 1000

// retryReservation is the whole beat of a reserved node. A reservation was
// charged when it was made, so no limit is checked again.
func (s *Scheduler) retryReservation(node *cluster.Node) {
	c := node.Reservation
	if c.Ask.Pending == 0 {
		s.sim.Unreserve(node)
		return
	}
	s.countMissed(c.Ask)
	a, fits := s.apps[c.App.Index], s.calc.Fits(c.Size, &node.Free)
	var victims []*cluster.Container
	if !fits {
		victims = s.victimsFor(a.leaf, c.Ask, node)
	}
	if node.Draining || !fits && victims == nil || s.isStalled(c) {
		s.Repeat(node, 1)
		return
	}
	a.dropReservation(c)
	s.sim.Allocate(c.Ask, node).ShortNamed = s.tree.HasNamesake(a.leaf.conf)
	s.evict(victims, a.leaf)
	s.granted(a, c)
}

// Repeat implements sim.Scheduler.
func (s *Scheduler) Repeat(node *cluster.Node, times int64) {
	if !node.Draining && !s.isStalled(node.Reservation) {
		node.Reservation.Ask.Counters.ReReservations += times
	}
}
