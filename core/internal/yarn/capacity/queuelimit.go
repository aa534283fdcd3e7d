package capacity

import (
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

// isAccessible reports whether the queue may use the partition on offer (QueueNodeLabelsSettings.isAccessibleToPartition).
func (q *queue) isAccessible(o *offer) bool {
	return o.ignoreExclusivity || q.conf.Quotas[o.partition].Accessible
}

// canAssignToThisQueue is AbstractCSQueue.canAssignToThisQueue for a leaf that is full. The leaf
// lets an app go on only if it would be below its maximum without that app's reservations.
func (s *Scheduler) canAssignToThisQueue(q *queue, a *app, o *offer, l *leafLimits) bool {
	// YARN looks at the default partition's reservations, whichever partition is on offer.
	if s.isBelowLimit(q, o.partition, s.currentMaximum(q, o, l.limit), &a.reserved[0]) {
		return true
	}
	if l.why != nil {
		*l.why = s.atMaximum(l.binding, a, a.Asks[0])
	}
	return false
}

// canAssignToThisParent is AbstractCSQueue.canAssignToThisQueue for a parent. A full parent counts
// on all its reservations on the default partition being given up, in memory and vcores only.
func (s *Scheduler) canAssignToThisParent(q *queue, o *offer, limit *resource.Vector) bool {
	maximum := s.currentMaximum(q, o, limit)
	if s.isBelowLimit(q, o.partition, maximum, nil) {
		return true
	}
	reserved := &q.state.Usage[0].Reserved
	return s.isBelowLimit(q, o.partition, maximum, &resource.Vector{reserved[resource.Memory], reserved[resource.VCores]})
}

// isBelowLimit reports whether a queue holds less than limit or, if reserved is not nil, whether
// it would after giving up those reservations. A parent does not count what is killable.
func (s *Scheduler) isBelowLimit(q *queue, partition int, limit, reserved *resource.Vector) bool {
	used := &q.state.Usage[partition].Used
	if s.killableByNode != nil && !q.conf.Leaf {
		used = new(resource.Diff(*used, q.partitions[partition].killable.sum))
	}
	if reserved == nil {
		return s.compare(used, limit) < 0
	}
	if !s.tree.Options.ContinueLooking || !s.isPositive(reserved) {
		return false
	}
	unreserved := resource.Diff(*used, *reserved)
	return s.compare(&unreserved, limit) < 0
}

// currentMaximum is the lesser of a queue's maximum and the limit that its parent sets
// (AbstractCSQueue.getCurrentLimitResource). The pass that ignores exclusivity ignores both.
func (s *Scheduler) currentMaximum(q *queue, o *offer, limit *resource.Vector) *resource.Vector {
	if o.ignoreExclusivity {
		return &s.sim.Partitions[o.partition]
	}
	return s.lesser(&q.conf.Quotas[o.partition].Max, limit)
}

// findLeafLimits works out a leaf's headroom from the limit that its parent sets.
func (s *Scheduler) findLeafLimits(q *queue, o *offer, l *leafLimits) {
	maximum, used := s.currentMaximum(q, o, l.limit), &q.state.Usage[o.partition].Used
	l.headroom = *maximum
	l.headroom.Sub(used)
	l.isFull = s.compare(used, maximum) >= 0
}

// checkHeadroom is RegularContainerAllocator.checkHeadroom. An app may count its own reservations as room.
func (s *Scheduler) checkHeadroom(a *app, ask *cluster.Ask, partition int, l *leafLimits) bool {
	for i := range s.calc.Counted() {
		room := l.headroom[i]
		if s.tree.Options.ContinueLooking {
			room += a.reserved[partition][i]
		}
		if ask.Size[i] <= room {
			continue
		}
		if l.why != nil {
			*l.why = s.atMaximum(l.binding, a, ask)
		}
		return false
	}
	return true
}

// findAvailable sets available to what is left to a parent that may hold up to limit.
// With findChildLimit, it is AbstractParentQueue.getResourceLimitsOfChild.
func (s *Scheduler) findAvailable(available *resource.Vector, q *queue, partition int, limit *resource.Vector) {
	most := s.lesser(limit, &q.conf.Quotas[partition].Max)
	used := &q.state.Usage[partition].Used
	killable := &q.partitions[partition].killable.sum
	for i := range s.calc.Counted() {
		available[i] = most[i] - used[i] + killable[i]
	}
}

// findChildLimit sets limit to what a child could hold if it took all that is available to its parent.
func (s *Scheduler) findChildLimit(limit *resource.Vector, child *queue, partition int, available *resource.Vector) {
	s.calc.RoundSumDown(limit, available, &child.state.Usage[partition].Used, s.minAllocation())
}

// atMaximum is the reason of an app that waits because q has no room for an ask.
// The ask is the app's own, or that of an app ahead of it.
func (s *Scheduler) atMaximum(q *queue, a *app, ask *cluster.Ask) sim.Refusal {
	// If the container alone is larger than the maximum of a lower queue, that queue is the cause.
	for below := a.leaf; below != nil && below != q; below = below.parent {
		if s.compare(ask.Size, &below.conf.Quotas[ask.Partition].Max) > 0 {
			q = below
			break
		}
	}
	why := sim.Refusal{
		Code: report.QueueMax, Queue: q.conf.Path, Need: *ask.Size,
		Held: q.state.Usage[ask.Partition].Used, Limit: q.conf.Quotas[ask.Partition].Max,
		Withheld: a.leaf.partitions[ask.Partition].blockedHeadroom,
	}
	if ask.App != a.App {
		why.Behind = ask.App.Spec.Name
	}
	if q == s.root {
		why.Code = report.ClusterFull
		return sim.FullOrTooLarge(why, s.calc.Counted())
	}
	return why
}
