package capacity

import (
	"cmp"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

// Why implements sim.Scheduler. It puts one app through the checks of a beat, in
// a beat's order, and returns the first that refuses.
func (s *Scheduler) Why(simApp *cluster.App) sim.Refusal {
	a := s.apps[simApp.Index]
	why := sim.Refusal{Code: report.NextHeartbeat}
	partition := a.Asks[0].Partition
	switch {
	case s.queues[a.leaf.conf.Path] != a.leaf:
		why = *sim.Refuse(report.UnknownQueue, "a refresh has removed its queue %s, so no node is offered to it any more", a.leaf.conf.Path)
	case !a.runnable:
		if s.mayRun(a, &why) {
			why = *sim.Refuse(report.MaxRunningApps, "max-parallel-apps held it back, and is looked at again only when an app ends")
		}
	case !s.isPositive(&s.sim.Total):
		why = s.sim.NoNodes()
		why.Need = *a.Asks[0].Size
	case partition > 0 && !s.isPositive(&s.sim.Partitions[partition]):
		why.Code = report.Label
	case partition > 0 && lacksCapacity(&a.leaf.conf.Quotas[partition]):
		why = s.noCapacity(a.leaf, partition)
	case !a.active:
		why, partition = a.whyInactive(), a.amPartition
	case s.clearsQueues(a, &why):
		s.findsNode(a, &why)
	}
	why.Partition, why.Counted = partition, s.calc.Counted()
	return why
}

// lacksCapacity holds for a label that a queue may use, and on which it has been given nothing.
func lacksCapacity(quota *config.Quota) bool {
	return quota.Accessible && quota.Capacity == 0 && quota.Max.IsZero()
}

func (s *Scheduler) noCapacity(leaf *queue, partition int) sim.Refusal {
	label := s.sim.Plan.Partitions[partition].Label
	if s.root.conf.Quotas[partition].Max.IsZero() {
		return *sim.Refuse(report.Label, "it asks for label %s, and no queue has capacity on that label", label)
	}
	return *sim.Refuse(report.Label, "it asks for label %s, and %s has no capacity on that label", label, leaf.conf.Path)
}

func (a *app) whyInactive() sim.Refusal {
	own, mine := &a.leaf.lanes[a.amPartition], &a.user.lanes[a.amPartition]
	why := sim.Refusal{Code: report.QueueAMLimit, Queue: a.leaf.conf.Path, Need: a.amCharge, Held: own.amUsed, Limit: own.amLimit}
	if a.heldBy == report.UserAMLimit {
		why.Code, why.User, why.Held, why.Limit = a.heldBy, a.user.name, mine.amUsed, mine.amLimit
	}
	return why
}

// clearsQueues checks the app's most urgent ask against its leaf's ceiling, its
// user's limit and the maximum of each ancestor.
func (s *Scheduler) clearsQueues(a *app, why *sim.Refusal) bool {
	q, ask := a.leaf, a.Asks[0]
	partition := ask.Partition
	if !q.conf.Quotas[partition].Accessible {
		*why = *sim.Refuse(report.Label, "it asks for label %s, to which %s has no access", s.sim.Plan.Partitions[partition].Label, q.conf.Path)
		return false
	}
	limit, binding := s.limitOf(q, partition)
	ceiling := s.ceiling(q, partition, false, &limit)
	if ceiling.Equal(&q.conf.Quotas[partition].Max) && s.compare(ceiling, &limit) < 0 {
		binding = q
	}
	if !s.belowCeiling(q, partition, ceiling, nil) && !s.belowCeiling(q, partition, ceiling, &a.reserved[0]) {
		*why = s.atMaximum(binding, a, ask)
		return false
	}
	var excess resource.Vector
	shared := s.peekUserLimit(q, partition)
	if !s.underUserLimit(a, partition, &shared, &excess, why) {
		return false
	}
	headroom := resource.Diff(*ceiling, q.books.Usage[partition].Used)
	if !s.fitsHeadroom(a, ask, partition, &headroom) {
		*why = s.atMaximum(binding, a, ask)
		return false
	}
	for _, ahead := range q.asking {
		if ahead == a {
			break
		}
		if len(ahead.Asks) > 0 && ahead.Asks[0].Partition == partition &&
			!s.fitsHeadroom(ahead, ahead.Asks[0], partition, &headroom) && s.underUserLimit(ahead, partition, &shared, &excess, nil) {
			*why = s.atMaximum(binding, a, ahead.Asks[0])
			return false
		}
	}
	return s.clearsCommit(a, ask, why)
}

// clearsCommit applies the commit's checks, as if the app traded a reservation if it has one.
func (s *Scheduler) clearsCommit(a *app, ask *cluster.Ask, why *sim.Refusal) bool {
	if ask.Reserved.Len() > 0 {
		return true
	}
	o := offer{partition: ask.Partition, proposal: proposal{app: a, ask: ask}}
	if q := s.exceededMaximum(&o, &resource.Vector{}); q != nil {
		*why = s.atMaximum(q, a, ask)
		return false
	}
	return true
}

// limitOf returns the limit that an offer would bring down to q, and the
// ancestor whose maximum it comes from.
func (s *Scheduler) limitOf(q *queue, partition int) (resource.Vector, *queue) {
	parent := q.parent
	if parent == nil {
		return s.sim.Partitions[partition], q
	}
	limit, binding := s.limitOf(parent, partition)
	if s.compare(&parent.conf.Quotas[partition].Max, &limit) < 0 {
		binding = parent
	}
	var spare resource.Vector
	s.findSpare(&spare, parent, partition, &limit)
	spare.Sub(&q.lanes[partition].withheld)
	spare.Add(&parent.lanes[partition].withheld)
	s.findLimit(&limit, q, partition, &spare)
	return limit, binding
}

func (s *Scheduler) atMaximum(q *queue, a *app, ask *cluster.Ask) sim.Refusal {
	// No room would help a container that is larger than a maximum on its own.
	for below := a.leaf; below != nil && below != q; below = below.parent {
		if s.compare(ask.Size, &below.conf.Quotas[ask.Partition].Max) > 0 {
			q = below
			break
		}
	}
	why := sim.Refusal{
		Code: report.QueueMax, Queue: q.conf.Path, Need: *ask.Size,
		Held: q.books.Usage[ask.Partition].Used, Limit: q.conf.Quotas[ask.Partition].Max,
		Withheld: a.leaf.lanes[ask.Partition].withheld,
	}
	if ask.App != a.App {
		why.Behind = ask.App.Spec.Name
	}
	if q == s.root {
		why.Code = report.ClusterFull
		return sim.Full(why, s.calc.Counted())
	}
	return why
}

// findsNode looks for a node that would take the app's most urgent ask at its next beat.
func (s *Scheduler) findsNode(a *app, why *sim.Refusal) {
	ask := a.Asks[0]
	*why = sim.Refusal{Code: report.NoNodeFits, Need: *ask.Size, Count: int64(ask.Reserved.Len())}
	var firstForbidden *cluster.Node
	var forbidden int64
	for node := range s.sim.NodesWithRoom(ask.Partition) {
		if node.Draining || node.Reservation != nil && node.Reservation.Ask != ask || !s.calc.Fits(ask.Size, &node.Free) {
			continue
		}
		if s.sim.Forbids(ask, node) != nil {
			firstForbidden, forbidden = cmp.Or(firstForbidden, node), forbidden+1
			continue
		}
		if closeness := yarn.ClosenessOf(ask, node); s.acceptsCloseness(ask, &closeness) {
			*why = sim.Refusal{Code: report.NextHeartbeat}
			return
		}
		*why = sim.Refusal{Code: report.LocalityDelay, Count: ask.Counters.Missed, CountLimit: s.offRackDelay(ask)}
	}
	if forbidden > 0 {
		*why = s.forbidden(ask, firstForbidden, forbidden)
	} else if why.Code == report.NoNodeFits {
		// Nodes reserved to the brim make a full cluster, not a fragmented one.
		total, held := &s.sim.Partitions[ask.Partition], &s.root.books.Usage[ask.Partition]
		if free := resource.Sum(resource.Diff(*total, held.Used), held.Reserved); !s.calc.Fits(ask.Size, &free) {
			*why = s.atMaximum(s.root, a, ask)
		}
	}
}
