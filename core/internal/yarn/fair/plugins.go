package fair

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/hooks"
)

// This file lets plugins replace two of the rules: the choice of a node or an ask, and the division of shares.

// Counted implements hooks.Scheduler.
func (s *Scheduler) Counted() int { return s.types }

// WeightAndPriority implements hooks.Scheduler.
func (s *Scheduler) WeightAndPriority(simQueue *cluster.Queue, _ int) (weight float64, priority int) {
	q := s.queues[simQueue.Path]
	if q == nil {
		return 0, 0
	}
	return float64(q.conf.Weight), 0
}

// UserWeight implements hooks.Scheduler.
func (s *Scheduler) UserWeight(*cluster.Queue, string) float64 { return 1 }

// SharesChanged implements hooks.Scheduler.
func (s *Scheduler) SharesChanged() {
	s.root.walk(func(q *queue) {
		q.unsorted = true
		s.reorderQueue(q)
		s.divideByUser(q)
	})
}

// divideByUser gives a user's apps equal parts of the share that a plugin gave that user.
// Starvation and preemption then go by those parts.
func (s *Scheduler) divideByUser(leaf *queue) {
	appsOfUser := map[int]int64{}
	for _, a := range leaf.runnable {
		appsOfUser[a.Spec.User]++
	}
	for _, a := range leaf.runnable {
		share := s.sim.Hooks.UserShare(a.App, 0)
		for i := range s.calculator(leaf).Counted() {
			s.setAppShare(a, i, share[i]/appsOfUser[a.Spec.User])
		}
	}
}

// assignByUserShare offers a node to a leaf's apps in the order of their users' shares from a plugin.
func (s *Scheduler) assignByUserShare(askingForAM, askingForTasks []*app, node *cluster.Node) *cluster.Container {
	apps := slices.Collect(merged(askingForAM, askingForTasks))
	for _, a := range hooks.ByUserShare(s.sim.Hooks, apps, 0, func(a *app) *cluster.App { return a.App }) {
		c := s.assignToApp(a, node)
		if c != nil {
			return c
		}
	}
	return nil
}

// assignPicked has a plugin pick the ask for a node. A first offer only gathers the candidates, and starts nothing.
// If there are none, a second offer follows the scheduler's own rules, so that an app may reserve the node.
func (s *Scheduler) assignPicked(node *cluster.Node) *cluster.Container {
	var asks []*cluster.Ask
	s.candidates = &asks
	s.assignToQueue(s.root, node)
	s.candidates = nil
	if len(asks) == 0 {
		return s.assignToQueue(s.root, node)
	}
	picked := s.sim.Hooks.Pick(node, asks, s.skip.pluginPicks())
	if picked < 0 {
		return nil
	}
	ask := asks[picked]
	return s.containerStarted(s.apps[ask.App.Index], s.sim.AllocateBeside(ask, node))
}

// assignByPlugin takes the place of checkNode under a placement plugin, for an ask that has passed the limits.
// If decided is false, the plugin has nothing to choose from, and the scheduler's own rules go on.
func (s *Scheduler) assignByPlugin(a *app, ask *cluster.Ask, node *cluster.Node) (c *cluster.Container, decided bool) {
	if s.candidates != nil {
		if len(*s.candidates) < hooks.MaxCandidates && s.sim.Hooks.MayRun(ask.Size, node) {
			*s.candidates = append(*s.candidates, ask)
		}
		return nil, s.fits(ask.Size, &node.Spec.Capacity)
	}
	if s.sim.Hooks.HasPick() || s.sim.Hooks.SomeLegalNode(ask, 0) == nil {
		return nil, false
	}
	chosen := s.sim.Hooks.Place(ask, 0, s.skip.pluginPlaces())
	if chosen == nil {
		return nil, true
	}
	return s.containerStarted(a, s.sim.AllocateBeside(ask, chosen)), true
}
