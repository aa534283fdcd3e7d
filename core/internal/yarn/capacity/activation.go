package capacity

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/report"
)

// addToLeaf enters an attempt in its app's leaf, where it first waits to become active.
func (s *Scheduler) addToLeaf(a *app) {
	q := a.leaf
	a.user = s.joinUser(q, a.Spec.User)
	if !a.runnable {
		q.slots.NonRunnable = append(q.slots.NonRunnable, a)
		return
	}
	q.slots.Running++
	q.countApps(a.user, 1, 0)
	q.pending = with(q.pending, a, compareByPriority)
	if s.isPositive(&s.sim.Total) {
		s.activate(q)
	}
}

func (s *Scheduler) removeFromLeaf(a *app) {
	q := a.leaf
	u := s.joinUser(q, a.Spec.User)
	if a.runnable {
		q.slots.Running--
	} else {
		q.slots.NonRunnable = remove(q.slots.NonRunnable, a)
	}
	if a.isResized {
		q.resized, a.isResized = remove(q.resized, a), false
	}
	if a.active {
		q.unlistActive(a)
		q.lanes[a.amPartition].amUsed.Sub(&a.amCharge)
		u.lanes[a.amPartition].amUsed.Sub(&a.amCharge)
		q.countApps(u, 0, -1)
		q.haunt(a)
	} else {
		// YARN takes a parked app off its user's count too, though it never added it.
		q.pending = without(q.pending, a, compareByPriority)
		q.countApps(u, -1, 0)
	}
	a.active, a.heldBy = false, ""
	if u.appCount() == 0 {
		q.forgetUser(u)
	}
	s.activate(q)
}

// haunt follows the end of an app that slipped into the order. YARN leaves it among the
// pending apps too, so it later takes its part of the AM limits, and never gives it back.
func (q *queue) haunt(a *app) {
	if i := slices.Index(q.pending, a); i >= 0 {
		q.pending[i] = &app{
			App:  &cluster.App{Index: a.Index, Spec: a.Spec, ID: a.ID, AttemptMs: a.AttemptMs},
			leaf: q, user: a.user, terms: a.terms, attempt: attempt{runnable: true, reserved: make([]resource.Vector, len(q.lanes))},
		}
	}
}

func remove(apps []*app, a *app) []*app {
	return slices.DeleteFunc(apps, func(other *app) bool { return other == a })
}

// activate lets in each pending app that fits under both AM limits. It runs when
// an app comes or goes or the cluster changes, and not when a limit merely rises.
func (s *Scheduler) activate(q *queue) {
	for partition := range q.lanes {
		q.lanes[partition].amLimit = s.queueAMLimit(q, partition)
	}
	// One pass works out one user's limit on each partition, and holds all users to it.
	var userLimits map[int]*resource.Vector
	stillPending := q.pending[:0]
	for _, a := range q.pending {
		partition := a.amPartition
		own := &q.lanes[partition]
		// The first AM is let in, whatever its size.
		isFirst := len(q.active) == 0 || !s.isPositive(&own.amUsed)
		a.heldBy = ""
		if !isFirst && !s.fitsAM(a, &own.amUsed, &own.amLimit) {
			a.heldBy, stillPending = report.QueueAMLimit, append(stillPending, a)
			continue
		}
		u := s.joinUser(q, a.Spec.User)
		if userLimits == nil {
			userLimits = map[int]*resource.Vector{}
		}
		if userLimits[partition] == nil {
			userLimits[partition] = s.userAMLimit(q, u, partition)
		}
		mine := &u.lanes[partition]
		if mine.amLimit = *userLimits[partition]; !isFirst && !s.fitsAM(a, &mine.amUsed, &mine.amLimit) {
			a.heldBy, stillPending = report.UserAMLimit, append(stillPending, a)
			continue
		}
		a.active = true
		q.listActive(a)
		q.countApps(u, -1, 1)
		own.amUsed.Add(&a.amCharge)
		mine.amUsed.Add(&a.amCharge)
	}
	clear(q.pending[len(stillPending):])
	q.pending = stillPending
}

func (s *Scheduler) fitsAM(a *app, used, limit *resource.Vector) bool {
	for i := range s.calc.Counted() {
		if used[i]+a.amCharge[i] > limit[i] {
			return false
		}
	}
	return true
}

// queueAMLimit is a fraction of the guarantee or, on the default partition, of
// what the leaf could now hold, if that is more.
func (s *Scheduler) queueAMLimit(q *queue, partition int) resource.Vector {
	quota := &q.conf.Quotas[partition]
	base := &quota.Min
	if partition == 0 && s.calc.Fits(base, &q.currentLimit) {
		base = &q.currentLimit
	}
	q.lanes[partition].amBase = *base
	return s.calc.ScaleUp(base, float64(quota.AMFraction), s.minAllocation())
}

// userAMLimit follows the guarantee alone, so on an idle cluster it binds first.
func (s *Scheduler) userAMLimit(q *queue, u *user, partition int) *resource.Vector {
	quota := &q.conf.Quotas[partition]
	fraction := quota.AMFraction
	if q.conf.UserLimitFactor != -1 {
		share := max(q.conf.UserLimitPercent/100, 1/float32(max(q.askingUsers+q.seenWaitingUsers, 1)))
		share = min(float32(share*u.weight), 1)
		q.lanes[partition].amUserShare, fraction = share, float32(float32(fraction*share)*q.conf.UserLimitFactor)
	}
	limit := s.calc.ScaleUp(&quota.Min, float64(fraction), s.minAllocation())
	limit = *s.lesser(&limit, &q.lanes[partition].amLimit)
	return &limit
}

// noteCurrentLimit keeps the limit of an offer for the next activation.
func (s *Scheduler) noteCurrentLimit(q *queue, limit *resource.Vector) {
	ceiling := s.calc.RoundDown(&q.conf.Quotas[0].Max, s.minAllocation())
	if current := s.lesser(&ceiling, limit); !current.Equal(&q.currentLimit) {
		q.currentLimit, s.outcome.CounterMoved = *current, true
	}
}
