package capacity

import (
	"cmp"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
)

// ranking keeps a parent's children in the order in which they are offered a
// node. YARN sorts them all for each container; here only those that have
// changed move, and those with nothing pending are left out.
type ranking struct {
	ranked, stale []*queue

	// The rest is the queue's own standing among its siblings.
	isStale bool
	// seemsToWant says that YARN's count of what is pending has leaked, and will never be zero again.
	seemsToWant bool
	// fullness is use over guarantee or, without a guarantee, over the partition.
	fullness float32
	// byPlugin is use over the share that a plugin gave it, and zero without one.
	byPlugin float64
}

// markStale notes that q's books or quota on a partition have changed.
func (s *Scheduler) markStale(q *queue, partition int) {
	if own := &q.lanes[partition]; !own.isStale && q.parent != nil {
		own.isStale = true
		siblings := &q.parent.lanes[partition]
		siblings.stale = append(siblings.stale, q)
	}
}

// markPathStale does so for a leaf and its ancestors. What is pending on the
// default partition also draws a queue to the partitions that lend.
func (s *Scheduler) markPathStale(leaf *queue, partition int) {
	for q := leaf; q.parent != nil; q = q.parent {
		q.rebuff.shocks = 0
		s.markStale(q, partition)
		if partition == 0 {
			for _, lender := range s.lenders {
				s.markStale(q, lender)
			}
		}
	}
}

func (q *queue) resetRankings() {
	for partition := range q.lanes {
		q.lanes[partition].ranked, q.lanes[partition].stale = nil, slices.Clone(q.children)
		for _, child := range q.children {
			child.lanes[partition].isStale = true
		}
	}
}

// rankedChildren returns the children that may want the partition, most deserving first.
func (s *Scheduler) rankedChildren(q *queue, partition int) []*queue {
	r := &q.lanes[partition].ranking
	if len(r.stale) == 0 {
		return r.ranked
	}
	r.ranked = slices.DeleteFunc(r.ranked, func(child *queue) bool { return child.lanes[partition].isStale })
	for _, child := range r.stale {
		child.lanes[partition].isStale = false
		if child.wants(partition) || s.sim.Plan.Partitions[partition].Lends && child.wants(0) {
			child.lanes[partition].fullness = s.fullness(child, partition)
			child.lanes[partition].byPlugin = s.sim.Fullness(child.books, partition)
			i, _ := slices.BinarySearchFunc(r.ranked, child, func(a, b *queue) int { return compareSiblings(a, b, partition) })
			r.ranked = slices.Insert(r.ranked, i, child)
		}
	}
	r.stale = r.stale[:0]
	return r.ranked
}

func (q *queue) wants(partition int) bool {
	return q.books.Books[partition].Pending[resource.Memory] > 0 || q.lanes[partition].seemsToWant
}

func (s *Scheduler) fullness(q *queue, partition int) float32 {
	total, quota, used := &s.sim.Partitions[partition], &q.conf.Quotas[partition], &q.books.Books[partition].Used
	switch {
	case !s.calc.AnyPositive(total):
		return 0
	case quota.AbsoluteCapacity == 0:
		return s.calc.Divide(total, used, total)
	}
	return s.calc.Divide(total, used, s.calc.Greater(total, &quota.Yardstick, s.minAllocation()))
}

// compareSiblings prefers access to the partition, then having a guarantee, then
// the lesser fullness, then the larger guarantee. Priority counts only between
// queues on the same side of their guarantees.
func compareSiblings(a, b *queue, partition int) int {
	quotaA, quotaB := &a.conf.Quotas[partition], &b.conf.Quotas[partition]
	if quotaA.Accessible != quotaB.Accessible {
		return trueFirst(quotaA.Accessible)
	}
	if byA, byB := a.lanes[partition].byPlugin, b.lanes[partition].byPlugin; byA != byB {
		return cmp.Compare(byA, byB)
	}
	if (quotaA.AbsoluteCapacity == 0) != (quotaB.AbsoluteCapacity == 0) {
		return trueFirst(quotaB.AbsoluteCapacity == 0)
	}
	fullA, fullB := a.lanes[partition].fullness, b.lanes[partition].fullness
	if a.parent.conf.ByPriority && a.conf.Priority != b.conf.Priority && (fullA < 1) == (fullB < 1) {
		return cmp.Compare(b.conf.Priority, a.conf.Priority)
	}
	if order := java.Compare(float64(fullA), float64(fullB)); order != 0 {
		return order
	}
	larger := slices.Compare(quotaB.ConfiguredMin[:], quotaA.ConfiguredMin[:])
	if quotaA.ConfiguredMin.IsZero() && quotaB.ConfiguredMin.IsZero() {
		larger = java.Compare(float64(quotaB.AbsoluteCapacity), float64(quotaA.AbsoluteCapacity))
	}
	return cmp.Or(larger, a.position-b.position)
}

func trueFirst(first bool) int {
	if first {
		return -1
	}
	return 1
}
