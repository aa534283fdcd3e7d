package reservation

import (
	"cmp"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/report"
)

// eviction is a booking that the replanner took out, and the moment that was overbooked.
type eviction struct {
	*booking
	timeMs int64
	booked resource.Vector
}

// replan takes out the newest bookings until the enforcement window fits in the plan (SimpleCapacityReplanner.plan).
// It looks no further than the end of the last booking that does not recur.
func (p *plan) replan(nowMs int64) (evicted []eviction) {
	var nothing resource.Vector
	for t := nowMs; p.hasOneOffAfter(t) && t-nowMs < p.rules.EnforcementMs; t += p.stepMs {
		booked := resource.Sum(p.once.at(t), p.recurring.at(t%p.maxPeriodMs))
		excess := resource.Diff(booked, p.capacity)
		if p.calc.Compare(&p.capacity, &excess, &nothing) <= 0 {
			if len(p.recurring) == 0 {
				// The load is the same until its next change, so the steps before that are left out.
				t += (p.once.nextChange(t) - t - 1) / p.stepMs * p.stepMs
			}
			continue
		}
		open, _ := p.open(t)
		slices.SortFunc(open, newestFirst)
		for _, b := range open {
			if p.calc.Compare(&p.capacity, &excess, &nothing) > 0 {
				p.remove(b)
				excess = resource.Diff(excess, b.due(t))
				evicted = append(evicted, eviction{b, t, booked})
			}
		}
	}
	return evicted
}

func newestFirst(a, b *booking) int {
	return cmp.Or(cmp.Compare(b.acceptedMs, a.acceptedMs), b.index-a.index)
}

// hasOneOffAfter reports whether any booking that does not recur lasts beyond a time.
func (p *plan) hasOneOffAfter(timeMs int64) bool {
	return len(p.once) > 0 && timeMs < p.once[len(p.once)-1].atMs
}

// replan runs the replanner, and records what it has dropped.
func (s *System) replan(p *followedPlan) (dropped bool) {
	evicted := p.replan(s.nowMs())
	slices.SortFunc(evicted, func(a, b eviction) int { return a.index - b.index })
	for _, e := range evicted {
		r, types := &s.records[e.index], s.sim.Spec.Types
		r.withdrawnMs = s.sim.Now()
		r.reason = refuse(report.Replanned, span{e.timeMs, e.timeMs + p.stepMs},
			"the replanner dropped it at %s, newest first: %s had shrunk to %s, with %s booked at %s",
			formatTime(s.nowMs()), p.path, types.Format(p.capacity), types.Format(e.booked), formatTime(e.timeMs))
		s.sim.DecideOnReservation(report.Cancel, s.sim.Spec.Reservations[e.index], nil)
	}
	return len(evicted) > 0
}
