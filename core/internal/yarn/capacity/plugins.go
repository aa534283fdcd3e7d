package capacity

import (
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/hooks"
)

// Counted implements hooks.Scheduler.
func (s *Scheduler) Counted() int { return s.calc.Counted() }

// Claim implements hooks.Scheduler. A queue weighs its percentage of its parent.
func (s *Scheduler) Claim(books *cluster.Queue, partition int) (weight float64, priority int) {
	q := s.queues[books.Path]
	if q == nil {
		return 0, 0
	}
	return float64(float32(100 * q.conf.Quotas[partition].Capacity)), q.conf.Priority
}

// UserWeight implements hooks.Scheduler.
func (s *Scheduler) UserWeight(leaf *cluster.Queue, name string) float64 {
	if q := s.queues[leaf.Path]; q != nil {
		return float64(q.weightOf(&user{name: name}))
	}
	return 1
}

// Reshared implements hooks.Scheduler.
func (s *Scheduler) Reshared() { s.root.walk((*queue).resetRankings) }

func (s *Scheduler) byUserShare(apps []*app, partition int) []*app {
	return hooks.ByUserShare(s.sim.Hooks, apps, partition, func(a *app) *cluster.App { return a.App })
}

// steer is the end of offerApp under a placement plugin, for an ask that the
// limits allow. Where the plugin has nothing to choose from, it is not decisive,
// and the scheduler goes on to reserve the node as it would.
func (s *Scheduler) steer(a *app, ask *cluster.Ask, o *offer, headroom, excess *resource.Vector) (result answer, decisive bool) {
	if s.sim.Hooks.HasPick() {
		if o.candidates != nil {
			s.nominate(a, ask, o, headroom, excess)
		}
		return declined, o.candidates != nil
	}
	anywhere := s.sim.Hooks.SomeLegalNode(ask, o.partition)
	if anywhere == nil {
		return declined, false
	}
	// What the limits say is the same on every node where the ask fits.
	trial := *o
	trial.node, trial.proposal = anywhere, proposal{app: a, ask: ask, closeness: yarn.OffRack}
	if !s.fitOnNode(&trial, headroom, excess) {
		return declined, true
	}
	if s.wouldCommit(&trial) {
		if trial.node = s.sim.Hooks.Place(ask, o.partition, &s.outcome); trial.node == nil {
			return declined, true
		}
		trial.closeness = yarn.ClosenessOf(ask, trial.node)
	}
	*o = trial
	return proposed, true
}

func (s *Scheduler) wouldCommit(o *offer) bool {
	var freed resource.Vector
	if o.trade != nil {
		freed = *o.trade.Reservation.Size
	}
	return s.withinUserLimit(o, &freed) && s.exceededMaximum(o, &freed) == nil
}

// nominate lists an ask for the plugin to pick, if it could start on the node now.
func (s *Scheduler) nominate(a *app, ask *cluster.Ask, o *offer, headroom, excess *resource.Vector) {
	if len(*o.candidates) == hooks.MaxCandidates || !s.sim.Hooks.MayRun(ask.Size, o.node) {
		return
	}
	trial := *o
	trial.proposal = proposal{app: a, ask: ask, closeness: yarn.ClosenessOf(ask, o.node)}
	if s.fitOnNode(&trial, headroom, excess) && s.wouldCommit(&trial) {
		*o.candidates = append(*o.candidates, trial.proposal)
	}
}

// offerByPick is offerTree under a plugin that picks. A first descent, which no
// app ends, finds the candidates. With none, the scheduler's own may reserve the node.
func (s *Scheduler) offerByPick(o *offer) bool {
	var candidates []proposal
	survey := *o
	survey.candidates = &candidates
	if s.offerRoot(&survey); len(candidates) == 0 {
		return s.offerRoot(o)
	}
	asks := make([]*cluster.Ask, len(candidates))
	for i := range candidates {
		asks[i] = candidates[i].ask
	}
	picked := s.sim.Hooks.Pick(o.node, asks, &s.outcome)
	if picked >= 0 {
		o.proposal = candidates[picked]
	}
	return picked >= 0
}
