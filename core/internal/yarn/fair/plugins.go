package fair

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/hooks"
)

// Counted implements hooks.Scheduler.
func (s *Scheduler) Counted() int { return s.types }

// Claim implements hooks.Scheduler.
func (s *Scheduler) Claim(books *cluster.Queue, _ int) (weight float64, priority int) {
	if q := s.queues[books.Path]; q != nil {
		weight = float64(q.conf.Weight)
	}
	return weight, 0
}

// UserWeight implements hooks.Scheduler.
func (s *Scheduler) UserWeight(*cluster.Queue, string) float64 { return 1 }

// Reshared implements hooks.Scheduler.
func (s *Scheduler) Reshared() {
	s.root.walk(func(q *queue) {
		q.shuffled = true
		s.rerank(q)
		s.divideByUser(q)
	})
}

// divideByUser is divideLeaf under a share plugin: a user's apps have equal parts
// of that user's share. Starvation and preemption go by those parts.
func (s *Scheduler) divideByUser(q *queue) {
	apps := map[int]int64{}
	for _, a := range q.runnable {
		apps[a.Spec.User]++
	}
	for _, a := range q.runnable {
		share := s.sim.Hooks.UserShare(a.App, 0)
		for i := range s.calculator(q).Counted() {
			s.setAppShare(a, i, share[i]/apps[a.Spec.User])
		}
	}
}

// offerByUser is the end of offerLeaf under a share plugin.
func (s *Scheduler) offerByUser(starting, asking []*app, node *cluster.Node) *cluster.Container {
	for _, a := range hooks.ByUserShare(s.sim.Hooks, slices.Collect(merged(starting, asking)), 0, func(a *app) *cluster.App { return a.App }) {
		if c := s.offerApp(a, node); c != nil {
			return c
		}
	}
	return nil
}

// fillSteered is fill under a placement plugin. The caps count what the beat has
// started anywhere against what its own node had free.
func (s *Scheduler) fillSteered(node *cluster.Node) {
	free := node.Free
	var started resource.Vector
	for count := 1; ; count++ {
		c := s.offerSteered(node)
		if c == nil || node.Reservation != nil || !s.options.assignMultiple || !s.options.dynamicMaxAssign && count == s.options.maxAssign {
			return
		}
		started.Add(c.Size)
		for i, amount := range free[:s.types] {
			if s.options.dynamicMaxAssign && started[i] > amount/2 {
				return
			}
		}
	}
}

// offerSteered finds, for a plugin that picks, the candidates in a first descent
// that no app ends. With none, the scheduler's own may reserve the node.
func (s *Scheduler) offerSteered(node *cluster.Node) *cluster.Container {
	if !s.sim.Hooks.HasPick() {
		return s.offerQueue(s.root, node)
	}
	var asks []*cluster.Ask
	s.candidates = &asks
	s.offerQueue(s.root, node)
	if s.candidates = nil; len(asks) == 0 {
		return s.offerQueue(s.root, node)
	}
	s.outcome.AnyFullNode = false
	if picked := s.sim.Hooks.Pick(node, asks, &s.outcome); picked >= 0 {
		return s.grant(s.apps[asks[picked].App.Index], s.sim.AllocateBeside(asks[picked], node))
	}
	return nil
}

// steer is the end of offerApp under a placement plugin, for an ask that the
// limits allow. Where the plugin has nothing to choose from, it is not decisive.
func (s *Scheduler) steer(a *app, ask *cluster.Ask, node *cluster.Node) (c *cluster.Container, decisive bool) {
	if s.candidates != nil {
		if len(*s.candidates) < hooks.MaxCandidates && s.sim.Hooks.MayRun(ask.Size, node) {
			*s.candidates = append(*s.candidates, ask)
		}
		return nil, s.fits(ask.Size, &node.Spec.Capacity)
	}
	if s.sim.Hooks.HasPick() || s.sim.Hooks.SomeLegalNode(ask, 0) == nil {
		return nil, false
	}
	if chosen := s.sim.Hooks.Place(ask, 0, &s.outcome); chosen != nil {
		c = s.grant(a, s.sim.AllocateBeside(ask, chosen))
	}
	return c, true
}
