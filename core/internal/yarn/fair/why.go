package fair

import (
	"iter"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

// Why implements sim.Scheduler. It runs the chain of checks.go for one app, and returns the first refusal.
func (s *Scheduler) Why(simApp *cluster.App) sim.Refusal {
	a := s.apps[simApp.Index]
	var why sim.Refusal
	result := s.checkApp(a, &why)
	switch {
	case result != notRunnable && s.sim.NodeCount == 0:
		why = s.sim.NoNodes()
		why.Need = *a.Asks[0].Size
	case result == passed:
		why = s.whyNoAskStarts(a)
	}
	why.Counted = s.types
	return why
}

// whyNoAskStarts explains the first ask that passes the limits and that some node is large enough for.
// If there is none, it explains the ask with the highest priority.
func (s *Scheduler) whyNoAskStarts(a *app) sim.Refusal {
	free := s.free()
	for _, ask := range a.Asks {
		isLargeEnough := func(node *cluster.Node) bool { return s.isLargeEnough(node, ask) }
		if s.checkLimits(a, ask, &free, nil) == passed && slices.ContainsFunc(s.nodes.all, isLargeEnough) {
			return s.whyNoNodeIsTaken(a, ask, &free)
		}
	}
	ask := a.Asks[0]
	why := sim.Refusal{Code: report.NoNodeFits, Need: *ask.Size}
	result := s.checkLimits(a, ask, &free, &why)
	if result == overAMShare && !s.fits(a.AM.Size, &free) && s.checkLimits(a, ask, &s.sim.Total, nil) != overAMShare {
		// The AM limit shrinks with what is free, and would let the AM start on an idle cluster.
		return s.clusterFull(a.AM.Size)
	}
	return why
}

// whyNoNodeIsTaken looks, among the nodes that have room for an ask, for one that it would take at the next heartbeat.
func (s *Scheduler) whyNoNodeIsTaken(a *app, ask *cluster.Ask, free *resource.Vector) sim.Refusal {
	if !s.fits(ask.Size, free) {
		return s.clusterFull(ask.Size)
	}
	why := sim.Refusal{Code: report.NoNodeFits, Need: *ask.Size, Count: int64(ask.Reserved.Len())}
	for _, nodes := range [...]iter.Seq[*cluster.Node]{ask.Reserved.All(), s.sim.NodesWithRoom(0)} {
		for node := range nodes {
			if !node.Draining && s.hasRoomFor(node, ask) && s.checkNode(a, ask, node, &why) == passed {
				return sim.Refusal{Code: report.NextHeartbeat}
			}
		}
	}
	return why
}

func (s *Scheduler) clusterFull(need *resource.Vector) sim.Refusal {
	return sim.FullOrTooLarge(sim.Refusal{Code: report.ClusterFull, Need: *need, Held: s.root.used, Limit: s.sim.Total}, s.types)
}
