package capacity

import (
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// count raises one of an ask's tallies. No threshold exceeds the number of
// nodes, so a tally stops just above that, and beats then cease to stir it.
func (s *Scheduler) count(tally *int64) {
	if *tally <= int64(len(s.sim.Nodes)) {
		*tally++
		s.outcome.CounterMoved = true
		s.bePatient(int64(len(s.sim.Nodes)) + 1)
	}
}

func (s *Scheduler) countMissed(ask *cluster.Ask) {
	if ask.Spec.Locality != nil {
		s.particulars++
		s.count(&ask.Counters.Missed)
	}
}

// resetMissed acts on a proposal, whether or not its commit will succeed.
func (s *Scheduler) resetMissed(o *offer) {
	tally := o.ask.Counters
	if o.closeness == yarn.OnHost || o.closeness == yarn.OnRack && s.tree.Options.RackLocalityReset {
		tally.Missed = 0
	}
	if o.partition == 0 {
		tally.MissedAtHome = 0
	}
	if tally != o.ask.Counters {
		o.ask.Counters, s.outcome.CounterMoved = tally, true
	}
}

// hasWaitedToBorrow counts an offer to an unlabelled ask, which may borrow once
// it has had as many as there are nodes.
func (s *Scheduler) hasWaitedToBorrow(ask *cluster.Ask, borrowing bool) bool {
	if ask.Partition == 0 && len(s.lenders) > 0 {
		s.count(&ask.Counters.MissedAtHome)
	}
	return !borrowing || ask.Counters.MissedAtHome >= int64(s.sim.NodeCount)
}

// acceptsCloseness reports whether the ask has missed enough offers to settle
// for this one. The wait for any node can be the shorter of the two, and a node
// in a wanted rack is then taken as if it were in none.
func (s *Scheduler) acceptsCloseness(ask *cluster.Ask, c *yarn.Closeness) bool {
	if ask.Spec.Locality == nil || *c == yarn.OnHost || *c == yarn.OnRack && ask.Counters.Missed > s.rackDelay() {
		return true
	}
	*c = yarn.OffRack
	return ask.Counters.Missed > s.offRackDelay(ask)
}

func (s *Scheduler) rackDelay() int64 {
	return int64(min(s.sim.NodeCount, s.tree.Options.NodeLocalityDelay))
}

func (s *Scheduler) offRackDelay(ask *cluster.Ask) int64 {
	options, nodes := &s.tree.Options, s.sim.NodeCount
	if options.RackLocalityDelay > -1 {
		return int64(min(nodes, options.NodeLocalityDelay+options.RackLocalityDelay))
	}
	// The more of the cluster an ask names, and the more it has pending, the longer it waits.
	places := len(ask.Spec.Locality.Hosts) + len(ask.Spec.Locality.Racks)
	breadth := min(float32(places)/float32(nodes), 1)
	return int64(min(float32(nodes), float32(float32(ask.Pending)*breadth)))
}
