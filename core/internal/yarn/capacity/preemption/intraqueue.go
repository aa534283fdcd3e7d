package preemption

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// selectWithinQueues is IntraQueueCandidatesSelector.selectCandidates. It takes from a leaf's apps
// for others that have a higher priority, or whose users are under their limit. It spares AMs.
func (r *round) selectWithinQueues() {
	var leaves []*queuePartition
	for _, partition := range r.inLabelOrder(func(int) bool { return true }) {
		for _, s := range r.underServed[partition] {
			if !s.queue.conf.Leaf {
				continue
			}
			leaves = append(leaves, s)
			if s.queue.UsedCapacity(partition) >= r.options.intraThreshold {
				r.computeAppsIdeal(s)
			}
		}
	}
	r.deductSelected()
	if r.failed {
		return
	}
	for _, s := range leaves {
		if !s.queue.conf.NoIntraPreemption {
			r.preemptWithinLeaf(s)
		}
	}
}

// preemptWithinLeaf is IntraQueueCandidatesSelector.preemptFromLeastStarvedApp, for each app from the last.
func (r *round) preemptWithinLeaf(s *queuePartition) {
	var amount resource.Vector
	held := map[*userPartition]resource.Vector{}
	for _, app := range s.apps {
		amount.Add(&app.actuallyToBePreempted)
		held[app.user] = app.user.used
	}
	remaining := toPreempt{s.partition: amount}
	for _, app := range slices.Backward(s.apps) {
		if app.actuallyToBePreempted.IsZero() {
			continue
		}
		for _, c := range leastUrgentFirst(app.App.App) {
			if r.selected[c] || r.isKillable(c) || c.Ask.IsAM() {
				continue
			} else if r.failsOnShortName(c) {
				return
			}
			left := resource.Diff(held[app.user], *c.Size)
			if r.options.userLimitFirst && r.isWithinUserLimit(c, left) {
				break
			}
			if r.tryPreempt(remaining, c, r.options.intraConservative) {
				held[app.user] = left
			}
		}
	}
}

// isWithinUserLimit is the test in FifoIntraQueuePreemptionPlugin.skipContainerBasedOnIntraQueuePolicy.
// It reports whether a container's user would be at or under the user limit when holding that much.
func (r *round) isWithinUserLimit(c *cluster.Container, held resource.Vector) bool {
	user := r.partitionOf(c).users[c.App.Spec.User]
	return user != nil && !r.cluster.above(held, resource.Sum(user.limit, user.amUsed))
}
