package capacity

import (
	"cmp"
	"slices"
	"sort"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
)

// ranking keeps a parent's children in the order in which they are offered a
// node. YARN sorts them all for each container; here only those that have
// changed move, and those with nothing pending are left out.
type ranking struct {
	ranked []standing
	stale  []*queue

	// The rest is of the queue itself, as a child.
	isStale bool
	// leaked is what YARN counts as pending for good, though it was granted.
	leaked resource.Vector
}

// standing holds what ranks a child, so that a search need not visit the siblings.
type standing struct {
	child *queue
	// byPlugin is use over the share that a plugin gave it, and zero without one.
	byPlugin float64
	// priority is zero unless the parent ranks by it.
	priority int
	// fullness is use over guarantee or, without a guarantee, over the partition.
	fullness               float32
	accessible, guaranteed bool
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
func (s *Scheduler) rankedChildren(q *queue, partition int) []standing {
	r := &q.lanes[partition].ranking
	if len(r.stale) > 0 {
		s.rerank(r, partition)
	}
	return r.ranked
}

func (s *Scheduler) rerank(r *ranking, partition int) {
	kept := 0
	for i := range r.ranked {
		// Most often one child has changed, and the others need not be fetched.
		if child := r.ranked[i].child; child != r.stale[0] && (len(r.stale) == 1 || !child.lanes[partition].isStale) {
			r.ranked[kept] = r.ranked[i]
			kept++
		}
	}
	r.ranked = r.ranked[:kept]
	for _, child := range r.stale {
		child.lanes[partition].isStale = false
		if !child.wants(partition) && (!s.sim.Plan.Partitions[partition].Lends || !child.wants(0)) {
			continue
		}
		quota := &child.conf.Quotas[partition]
		own := standing{
			child: child, byPlugin: s.sim.Hooks.Fullness(child.books, partition), fullness: s.fullness(child, partition),
			accessible: quota.Accessible, guaranteed: quota.AbsoluteCapacity != 0,
		}
		if child.parent.conf.ByPriority {
			own.priority = child.conf.Priority
		}
		place := sort.Search(len(r.ranked), func(i int) bool { return compareSiblings(&r.ranked[i], &own, partition) >= 0 })
		r.ranked = append(r.ranked, own)
		for i := len(r.ranked) - 1; i > place; i-- {
			r.ranked[i] = r.ranked[i-1]
		}
		r.ranked[place] = own
	}
	r.stale = r.stale[:0]
}

func (q *queue) wants(partition int) bool {
	return q.books.Usage[partition].Pending[resource.Memory] > 0 || q.lanes[partition].leaked[resource.Memory] > 0
}

func (s *Scheduler) fullness(q *queue, partition int) float32 {
	total, quota, used := &s.sim.Partitions[partition], &q.conf.Quotas[partition], &q.books.Usage[partition].Used
	switch {
	case !s.calc.AnyPositive(total):
		return 0
	case quota.AbsoluteCapacity == 0:
		return s.calc.Divide(total, used, total)
	}
	return s.usedCapacity(q, partition)
}

// usedCapacity is YARN's figure of that name: use over the guarantee, or over one smallest container if that is more.
func (s *Scheduler) usedCapacity(q *queue, partition int) float32 {
	total, yardstick := &s.sim.Partitions[partition], &q.conf.Quotas[partition].Yardstick
	return s.calc.Divide(total, &q.books.Usage[partition].Used, s.calc.Greater(total, yardstick, s.minAllocation()))
}

// compareSiblings prefers access to the partition, then having a guarantee, then
// the lesser fullness, then the larger guarantee. Priority counts only between
// queues on the same side of their guarantees.
func compareSiblings(a, b *standing, partition int) int {
	switch {
	case a.accessible != b.accessible:
		return trueFirst(a.accessible)
	case a.byPlugin != b.byPlugin:
		return cmp.Compare(a.byPlugin, b.byPlugin)
	case a.guaranteed != b.guaranteed:
		return trueFirst(a.guaranteed)
	case a.priority != b.priority && (a.fullness < 1) == (b.fullness < 1):
		return cmp.Compare(b.priority, a.priority)
	}
	if order := java.Compare(float64(a.fullness), float64(b.fullness)); order != 0 {
		return order
	}
	quotaA, quotaB := &a.child.conf.Quotas[partition], &b.child.conf.Quotas[partition]
	larger := java.Compare(float64(quotaB.AbsoluteCapacity), float64(quotaA.AbsoluteCapacity))
	if !quotaA.ConfiguredMin.IsZero() || !quotaB.ConfiguredMin.IsZero() {
		larger = slices.Compare(quotaB.ConfiguredMin[:], quotaA.ConfiguredMin[:])
	}
	return cmp.Or(larger, a.child.position-b.child.position)
}

func trueFirst(first bool) int {
	if first {
		return -1
	}
	return 1
}
