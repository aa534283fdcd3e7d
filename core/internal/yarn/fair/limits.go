package fair

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

func (s *Scheduler) free() resource.Vector { return resource.Diff(s.sim.Total, s.root.used) }

func (q *queue) limitsAMs() bool { return config.LimitsAMs(q.conf.MaxAMShare) }

// amLimit is a part of the leaf's share or, in a resource of which it has no share,
// of what is free. So under the fair policy, the limit on vcores falls as the cluster fills.
func (s *Scheduler) amLimit(leaf *queue, free *resource.Vector) (limit resource.Vector) {
	for i, base := range leaf.share[:s.types] {
		if base == 0 {
			base = min(free[i], leaf.max[i])
		}
		limit[i] = java.Long(math.Ceil(float64(base) * float64(leaf.conf.MaxAMShare)))
	}
	return limit
}

// AMLimit implements sim.Scheduler.
func (s *Scheduler) AMLimit(books *cluster.Queue, _ int) resource.Vector {
	if leaf := s.queues[books.Path]; leaf.limitsAMs() {
		return s.amLimit(leaf, new(s.free()))
	}
	return books.Usage[0].Max
}

// admitsAM checks one more AM against the leaf's limit. Not even the first is exempt. Why may be nil.
func (s *Scheduler) admitsAM(leaf *queue, size, free *resource.Vector, why *sim.Refusal) bool {
	if !leaf.limitsAMs() {
		return true
	}
	limit, total := s.amLimit(leaf, free), resource.Sum(leaf.amUsed, *size)
	admits := s.fits(&total, &limit)
	if !admits && why != nil {
		*why = sim.Refusal{Code: report.QueueAMLimit, Queue: leaf.path, Need: *size, Held: leaf.amUsed, Limit: limit}
	}
	return admits
}

// exceededMaximum returns the first queue, from the leaf up, that a container would take over its maximum.
func (s *Scheduler) exceededMaximum(leaf *queue, size *resource.Vector) *queue {
	for q := leaf; q != nil; q = q.parent {
		if s.wouldExceed(q, size) {
			return q
		}
	}
	return nil
}

func (s *Scheduler) wouldExceed(q *queue, size *resource.Vector) bool {
	for i, amount := range size[:s.types] {
		if q.used[i]+amount > q.max[i] {
			return true
		}
	}
	return false
}

// isBelow compares a usage with a share: by memory or, under drf, by the largest part of the cluster.
func (s *Scheduler) isBelow(leaf *queue, used, share *resource.Vector) bool {
	calc := s.calculator(leaf)
	if !calc.Dominant {
		return used[resource.Memory] < share[resource.Memory]
	}
	var mostUsed, mostShared float64
	for i, total := range s.sim.Total[:s.types] {
		if total != 0 {
			mostUsed, mostShared = max(mostUsed, float64(used[i])/float64(total)), max(mostShared, float64(share[i])/float64(total))
		}
	}
	return mostUsed < mostShared
}
