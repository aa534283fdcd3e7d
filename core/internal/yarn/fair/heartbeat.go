package fair

import (
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/heartbeat"
)

// HasRoom implements sim.Scheduler.
func (s *Scheduler) HasRoom(node *cluster.Node) bool {
	return node.Reservation == nil && s.fits(&s.smallest, &node.Free)
}

// Repeat implements sim.Scheduler. A reserved node's idle beats count for nothing.
func (s *Scheduler) Repeat(*cluster.Node, int64) {}

// Beat implements sim.Scheduler.
func (s *Scheduler) Beat(node *cluster.Node) heartbeat.Outcome {
	s.outcome, s.available = heartbeat.Outcome{}, s.free()
	s.honourPromises(node)
	if node.Reservation == nil || !s.keepsReservation(node) {
		s.outcome.AnyNode, s.outcome.AnyFullNode = true, true
		if s.sim.Hooks.HasPlacement() {
			s.fillSteered(node)
		} else {
			s.fill(node)
		}
	}
	if s.outcome.WaitS > 0 {
		s.wakePasses()
	}
	return s.outcome
}

// fill offers a node again and again, until no one takes it or a cap is reached.
func (s *Scheduler) fill(node *cluster.Node) {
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
func (s *Scheduler) offerQueue(q *queue, node *cluster.Node) *cluster.Container {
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

func (s *Scheduler) offerLeaf(q *queue, node *cluster.Node) *cluster.Container {
	starting := q.starting
	if len(starting) > 0 && !s.admitsAM(q, &q.smallestAM, &s.available, nil) {
		starting = nil
	}
	if s.sim.Hooks.HasShare() {
		return s.offerByUser(starting, q.asking, node)
	}
	for a := range merged(starting, q.asking) {
		if s.hasNoUseFor(node, &a.smallest, a.eager) {
			continue
		}
		if c := s.offerApp(a, node); c != nil {
			return c
		}
	}
	return nil
}

// offerApp finds the app's most urgent ask that would accept the node. If that
// one can neither run nor reserve there, the later ones are not tried.
func (s *Scheduler) offerApp(a *app, node *cluster.Node) *cluster.Container {
	if !s.isWithinAMLimit(a) {
		return nil
	}
	tried := false
	for _, ask := range a.Asks {
		if s.exceededMaximum(a.leaf, ask.Size) != nil {
			continue
		}
		if !tried && s.sim.Hooks.HasPlacement() {
			if c, decisive := s.steer(a, ask, node); decisive {
				return c
			}
		}
		s.outcome.AnyNode = false
		if !tried && s.fits(ask.Size, &node.Capacity) && s.acceptsPlace(a, ask, node) {
			if tried = true; s.fits(ask.Size, &node.Free) {
				return s.grant(a, s.sim.AllocateBeside(ask, node))
			} else if s.mayReserve(a, ask, node) {
				return s.reserve(a, ask, node)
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

// grant follows a container's start.
func (s *Scheduler) grant(a *app, c *cluster.Container) *cluster.Container {
	s.charge(a.leaf, c.Size, 1)
	s.relist(a, c.Ask.Pending == 0)
	if !a.hasAM {
		a.hasAM = true
		a.leaf.amUsed.Add(c.Size)
	}
	if c.Ask.Pending == 0 {
		s.watchReserved(a)
	}
	s.yields.forgetNode(c.Node)
	s.yields.noteRicher(a)
	s.notePlaced(a, c)
	s.redeem(a, c)
	return c
}
