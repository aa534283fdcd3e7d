package fair

import (
	"github.com/fairground-sim/fairground/core/internal/props"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/preemption"
)

// assignPreemptedContainers offers a node to the starved apps for which containers were preempted on it
// (FairScheduler.assignPreemptedContainers). They come before any reservation, and before the queues' order.
func (s *Scheduler) assignPreemptedContainers(node *cluster.Node) {
	for _, promise := range s.preemptor.ValidPromises(node) {
		a, left := s.apps[promise.App.Index], promise.Amount
		for !left.IsZero() {
			c := s.assignToApp(a, node)
			if c == nil || c.Reserved {
				break
			}
			left = preemption.SubtractNonNegative(left, *c.Size)
		}
	}
}

// StarvedApp implements diagnose.Preempter.
func (s *Scheduler) StarvedApp(victim *cluster.Container) *cluster.App {
	return s.preemptor.StarvedApp(victim)
}

// preemptionHost implements preemption.Scheduler.
type preemptionHost struct{ s *Scheduler }

func (h preemptionHost) IsStarved(simApp *cluster.App) bool {
	return h.s.isStarved(h.s.apps[simApp.Index])
}

func (h preemptionHost) MayShrinkTo(simApp *cluster.App, usage *resource.Vector) bool {
	a := h.s.apps[simApp.Index]
	return !a.leaf.preemption.Protected && !h.s.isBelowShare(a.leaf, usage, &a.fairShare)
}

func (h preemptionHost) Nodes() []*cluster.Node                  { return h.s.nodes.inHashOrder() }
func (h preemptionHost) NodesInRack(rack string) []*cluster.Node { return h.s.nodes.racks[rack] }
func (h preemptionHost) SmallestAsk() resource.Vector            { return h.s.skip.smallestAsk }
func (h preemptionHost) PromisesChanged(node *cluster.Node)      { h.s.skip.nodeChanged(node) }

// warnOfIdlePreemption warns if preemption is on but has no timeout, or has a timeout but is off.
func (s *Scheduler) warnOfIdlePreemption(p *props.Set) {
	var timed *queue
	s.root.walk(func(q *queue) {
		if timed == nil && min(q.preemption.MinShareTimeoutMs, q.preemption.FairShareTimeoutMs) < config.NeverMs {
			timed = q
		}
	})
	const key = config.PreemptionKey
	if s.options.Preemption && timed == nil {
		p.Findings.Warnf(p.Source(key), "idle-preemption",
			"%s is true, but nothing is preempted until the allocation file sets a preemption timeout", key)
	} else if !s.options.Preemption && timed != nil {
		source := timed.conf.Source
		if !timed.conf.Declared {
			source = s.allocations.Source
		}
		p.Findings.Warnf(source, "idle-preemption",
			"%s has a preemption timeout, but nothing is preempted unless %s is true", timed.path, key)
	}
}
