package fair

import (
	"iter"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

// Why implements sim.Scheduler. It puts one app through the checks of a beat, in
// a beat's order, and returns the first that refuses.
func (s *Scheduler) Why(simApp *cluster.App) (why sim.Refusal) {
	a := s.apps[simApp.Index]
	switch {
	case !a.runnable:
		if s.mayRun(a, a.leaf, &why) {
			why = *sim.Refuse(report.MaxRunningApps, "maxRunningApps held it back, and is looked at again only when an app ends or the file is reloaded")
		}
	case s.sim.NodeCount == 0:
		why = s.sim.NoNodes()
		why.Need = *a.Asks[0].Size
	case a.demand == a.Used:
		why = sim.Refusal{Code: report.NextHeartbeat, Text: "the scheduler sees what it asks for only at its next update"}
	case a.hasAM || s.admitsAM(a.leaf, a.AM.Size, new(s.free()), &why):
		why = s.whyNotPlaced(a)
	case why.Code == report.QueueAMLimit && !s.fits(a.AM.Size, new(s.free())) && s.admitsAM(a.leaf, a.AM.Size, &s.sim.Total, nil):
		// The limit binds only because it shrinks with what is free.
		why = s.clusterFull(a.AM.Size)
	}
	why.Counted = s.types
	return why
}

// whyNotPlaced explains the most urgent ask that a beat would try or, if there is none, the most urgent of all.
func (s *Scheduler) whyNotPlaced(a *app) sim.Refusal {
	for _, ask := range a.Asks {
		fitsSomeNode := func(node *cluster.Node) bool { return s.fits(ask.Size, &node.Capacity) }
		if s.exceededMaximum(a.leaf, ask.Size) == nil && slices.ContainsFunc(s.cluster.nodes, fitsSomeNode) {
			return s.whyNoNode(a, ask)
		}
	}
	ask := a.Asks[0]
	if q := s.exceededMaximum(a.leaf, ask.Size); q != nil {
		return sim.Refusal{Code: report.QueueMax, Queue: q.path, Need: *ask.Size, Held: q.used, Limit: resource.Min(q.max, s.sim.Total)}
	}
	return sim.Refusal{Code: report.NoNodeFits, Need: *ask.Size}
}

// whyNoNode looks for a node that would take the ask at its next beat.
func (s *Scheduler) whyNoNode(a *app, ask *cluster.Ask) sim.Refusal {
	if !s.fits(ask.Size, new(s.free())) {
		return s.clusterFull(ask.Size)
	}
	why := sim.Refusal{Code: report.NoNodeFits, Need: *ask.Size, Count: int64(ask.Reserved.Len())}
	for _, nodes := range [...]iter.Seq[*cluster.Node]{ask.Reserved.All(), s.sim.NodesWithRoom(0)} {
		for node := range nodes {
			if node.Draining || !s.fits(ask.Size, &node.Free) {
				continue
			}
			w := a.wishes[ask.Stage]
			if w == nil || !s.options.waitsForPlaces || yarn.ClosenessOf(ask, node) <= w.settles {
				return sim.Refusal{Code: report.NextHeartbeat}
			}
			why = s.delayOf(w)
		}
	}
	return why
}

func (s *Scheduler) delayOf(w *wish) sim.Refusal {
	if s.options.passIntervalMs > 0 {
		return *sim.Refuse(report.LocalityDelay, "it holds out for a nearer node for %.0f ms", s.options.delays[w.settles])
	}
	return sim.Refusal{Code: report.LocalityDelay, Count: w.offers, CountLimit: int64(max(s.offersToPass(w), 0))}
}

func (s *Scheduler) clusterFull(need *resource.Vector) sim.Refusal {
	return sim.Full(sim.Refusal{Code: report.ClusterFull, Need: *need, Held: s.root.used, Limit: s.sim.Total}, s.types)
}
