package capacity

import (
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

// cachedLimit is a user limit, and the leaf's version for which it holds.
type cachedLimit struct {
	limit   resource.Vector
	version int64
}

func (q *queue) cachedLimit(partition int, borrowing bool) *cachedLimit {
	if borrowing {
		return &q.lanes[partition].borrowed
	}
	return &q.lanes[partition].own
}

// sharedUserLimit is the limit of a user of weight 1, from the cache if it can be.
func (s *Scheduler) sharedUserLimit(q *queue, partition int, borrowing bool) *resource.Vector {
	cached := q.cachedLimit(partition, borrowing)
	if cached.version != q.version {
		cached.limit, cached.version = s.workOutUserLimit(q, partition, borrowing, false), q.version
		q.seenWaitingUsers = q.waitingUsers
	}
	return &cached.limit
}

// peekUserLimit is sharedUserLimit for an onlooker, who must leave the cache alone.
func (s *Scheduler) peekUserLimit(q *queue, partition int) resource.Vector {
	if cached := q.cachedLimit(partition, false); cached.version == q.version {
		return cached.limit
	}
	return s.workOutUserLimit(q, partition, false, false)
}

// workOutUserLimit divides the leaf between the sharing users or, for
// preemption, between all. A user's part is at least minimum-user-limit-percent
// of the leaf's current size, and at most user-limit-factor times its guarantee.
func (s *Scheduler) workOutUserLimit(q *queue, partition int, borrowing, amongAll bool) resource.Vector {
	equalPart, floor, ceiling := s.userLimitTerms(q, partition, borrowing, amongAll)
	total := &s.sim.Partitions[partition]
	return s.calc.RoundUp(s.calc.Lesser(total, s.calc.Greater(total, &equalPart, &floor), &ceiling), s.minAllocation())
}

func (s *Scheduler) userLimitTerms(q *queue, partition int, borrowing, amongAll bool) (equalPart, floor, ceiling resource.Vector) {
	calc, step := s.calc, s.minAllocation()
	total, quota, own := &s.sim.Partitions[partition], &q.conf.Quotas[partition], &q.lanes[partition]

	guarantee := calc.Greater(total, &quota.Min, step)
	size := calc.ScaleUp(total, float64(own.usageRatio), step)
	if calc.Compare(total, &size, guarantee) < 0 {
		size = *guarantee
	} else {
		size.Add(step)
	}

	pool, weight := resource.Sum(own.sharingUsed, *step), q.sharingWeight
	if amongAll {
		pool, weight = size, sumWeights(&q.present)
	}
	equalPart = calc.SplitUp(&pool, weight)
	floor = yarn.Scale(&size, float64(q.conf.UserLimitPercent))
	floor = calc.DivideUp(&floor, 100)

	switch {
	case borrowing:
		ceiling = *total
	case q.conf.UserLimitFactor == -1 || quota.Min.IsZero():
		ceiling = calc.RoundDown(&quota.Max, step)
	default:
		ceiling = yarn.Scale(guarantee, float64(q.conf.UserLimitFactor))
	}
	return equalPart, floor, ceiling
}

// weighted gives one user's limit from the shared one.
func (s *Scheduler) weighted(shared *resource.Vector, u *user) resource.Vector {
	if u.weight == 1 {
		return *shared
	}
	return s.calc.ScaleDown(shared, float64(u.weight), s.minAllocation())
}

// underUserLimit compares what the user already holds, without the ask, so a
// user can end up one container over. An app that would be under the limit
// without its reservations passes too, and must then give up excess of them.
func (s *Scheduler) underUserLimit(a *app, partition int, shared, excess *resource.Vector, why *sim.Refusal) bool {
	limit, used := shared, &a.user.lanes[partition].used
	if a.user.weight != 1 {
		limit = new(s.weighted(shared, a.user))
	}
	if a.user.isPresent && a.user.barredAt != a.leaf.version {
		if s.compare(used, limit) <= 0 {
			return true
		}
		// YARN looks at the default partition here, whichever is on offer.
		unreserved := resource.Diff(a.user.lanes[0].used, a.reserved[0])
		if s.tree.Options.ContinueLooking && s.compare(&unreserved, limit) <= 0 {
			*excess = resource.Diff(*used, *limit)
			if why == nil || !a.reserved[partition].IsZero() {
				return true
			}
		}
	}
	if why != nil {
		*why = sim.Refusal{Code: report.UserLimit, Queue: a.leaf.conf.Path, User: a.user.name, Held: *used, Limit: *limit}
	}
	return false
}
