package capacity

import (
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/hooks"
)

// Counted implements hooks.Scheduler.
func (s *Scheduler) Counted() int { return s.calc.Counted() }

// WeightAndPriority implements hooks.Scheduler. A queue weighs its percentage of its parent.
func (s *Scheduler) WeightAndPriority(state *cluster.Queue, partition int) (weight float64, priority int) {
	q := s.queues[state.Path]
	if q == nil {
		return 0, 0
	}
	return float64(float32(100 * q.conf.Quotas[partition].Capacity)), q.conf.Priority
}

// UserWeight implements hooks.Scheduler.
func (s *Scheduler) UserWeight(leaf *cluster.Queue, name string) float64 {
	q := s.queues[leaf.Path]
	if q != nil {
		return float64(q.weightOf(&user{name: name}))
	}
	return 1
}

// SharesChanged implements hooks.Scheduler.
func (s *Scheduler) SharesChanged() { s.root.walk((*queue).resetChildOrder) }

func (s *Scheduler) byUserShare(apps []*app, partition int) []*app {
	return hooks.ByUserShare(s.sim.Hooks, apps, partition, func(a *app) *cluster.App { return a.App })
}

// placeByPlugin lets a placement plugin choose the node for an ask that the limits allow. If the plugin has no
// node to choose from, nothing is decided, and the scheduler goes on to reserve the node on offer as usual.
func (s *Scheduler) placeByPlugin(a *app, ask *cluster.Ask, o *offer, l *leafLimits) (placed, decided bool) {
	if s.sim.Hooks.HasPick() {
		if o.candidates != nil {
			s.addCandidate(a, ask, o, l)
		}
		return false, o.candidates != nil
	}
	anywhere := s.sim.Hooks.SomeLegalNode(ask, o.partition)
	if anywhere == nil {
		return false, false
	}
	// What the limits say is the same on every node where the ask fits.
	trial := *o
	trial.node = anywhere
	trial.proposal = proposal{app: a, ask: ask, closeness: yarn.OffSwitch}
	if !s.fitOnNode(&trial, l) {
		return false, true
	}
	if s.accepts(&trial) {
		trial.node = s.sim.Hooks.Place(ask, o.partition, s.beat.forPlugins())
		if trial.node == nil {
			return false, true
		}
		trial.closeness = yarn.LocalityOf(ask, trial.node)
	}
	*o = trial
	return true, true
}

// addCandidate lists an ask for the plugin to pick, if it could start on the node now.
func (s *Scheduler) addCandidate(a *app, ask *cluster.Ask, o *offer, l *leafLimits) {
	if len(*o.candidates) == hooks.MaxCandidates || !s.sim.Hooks.MayRun(ask.Size, o.node) {
		return
	}
	trial := *o
	trial.proposal = proposal{app: a, ask: ask, closeness: yarn.LocalityOf(ask, o.node)}
	if s.fitOnNode(&trial, l) && s.accepts(&trial) {
		*o.candidates = append(*o.candidates, trial.proposal)
	}
}

// assignByPlugin is assignContainers under a plugin that picks among asks. A first pass down the tree
// visits every app and lists the candidates. If there are none, an ordinary pass may reserve the node.
func (s *Scheduler) assignByPlugin(o *offer) bool {
	var candidates []proposal
	search := *o
	search.candidates = &candidates
	s.assignToRoot(&search)
	if len(candidates) == 0 {
		return s.assignToRoot(o)
	}
	asks := make([]*cluster.Ask, len(candidates))
	for i := range candidates {
		asks[i] = candidates[i].ask
	}
	picked := s.sim.Hooks.Pick(o.node, asks, s.beat.forPlugins())
	if picked >= 0 {
		o.proposal = candidates[picked]
	}
	return picked >= 0
}
