package capacity

import (
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// commit books a proposal, unless a second look at the limits refuses it.
func (s *Scheduler) commit(o *offer) bool {
	var freed resource.Vector
	if o.trade != nil {
		freed = *o.trade.Reservation.Size
	}
	for _, victim := range o.victims {
		freed.Add(victim.Size)
	}
	if o.node.Draining || !s.withinUserLimit(o, &freed) || s.exceededMaximum(o, &freed) != nil {
		return false
	}
	a := o.app
	var c *cluster.Container
	if o.reserve {
		c = s.sim.Reserve(o.ask, o.node)
		a.reserved[o.partition].Add(c.Size)
		o.ask.Counters.ReReservations = 0
	} else {
		c = s.sim.Allocate(o.ask, o.node)
	}
	// YARN looks up the path for a new container by its leaf's short name, and keeps that if it is ambiguous.
	c.ShortNamed = s.tree.HasNamesake(a.leaf.conf)
	s.evict(o.victims, a.leaf)
	if o.trade != nil {
		s.sim.Unreserve(o.trade)
	}
	s.charge(a.user, c, 1)
	a.leaf.noteResized(a)
	if !o.reserve {
		s.granted(a, c)
	}
	s.enforceMaximums(a.leaf, o.partition)
	return true
}

// withinUserLimit is stricter than the check on the way down: only what this
// very proposal frees is taken off.
func (s *Scheduler) withinUserLimit(o *offer, freed *resource.Vector) bool {
	u := o.app.user
	limit := s.weighted(s.sharedUserLimit(u.leaf, o.partition, o.borrowing), u)
	used := u.lanes[o.partition].used
	used.Sub(freed)
	return s.compare(&used, &limit) <= 0
}

// exceededMaximum returns the first queue, from the leaf up, that the proposal
// would take over its maximum in any counted resource.
func (s *Scheduler) exceededMaximum(o *offer, freed *resource.Vector) *queue {
	for q := o.app.leaf; q != nil; q = q.parent {
		maximum, used := &q.conf.Quotas[o.partition].Max, &q.books.Usage[o.partition].Used
		if o.borrowing {
			maximum = &s.sim.Partitions[o.partition]
		}
		for i := range s.calc.Counted() {
			if used[i]+o.ask.Size[i]-freed[i] > maximum[i] {
				return q
			}
		}
	}
	return nil
}

// granted follows a container's start.
func (s *Scheduler) granted(a *app, c *cluster.Container) {
	s.markPathStale(a.leaf, c.Ask.Partition)
	if c.Ask.Spec.Request != nil {
		a.leakDemand(c.Ask)
	}
	if !a.isAsking() {
		s.stopsAsking(a, a.user)
		if a.isIdle() {
			a.leaf.asking = without(a.leaf.asking, a, a.leaf.compareApps)
		}
	}
	if c.Ask.IsAM() {
		s.answerAM(a) // YARN fetches an AM's container through the same call as any other
	}
}
