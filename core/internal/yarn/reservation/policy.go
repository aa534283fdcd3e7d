package reservation

import (
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
)

// This file has the two sharing policies. NoOverCommitPolicy keeps the bookings within the plan's capacity.
// CapacityOverTimePolicy also limits each user, both at each moment and on average.

// requester is who asks for room, and how often it recurs. Old is the booking that an update would replace.
type requester struct {
	user     int
	userName string
	periodMs int64
	old      *booking
}

// free is what nobody else has booked over s (InMemoryPlan.getAvailableResourceOverTime).
// YARN gives up if the plan is overbooked anywhere in s, or at its very end.
func (p *plan) free(who *requester, s span) (curve, *refusal) {
	whole, closed := curve{{s.startMs, p.capacity}}, span{s.startMs, s.endMs + 1}
	run, short := shortfall(whole, p.once, closed)
	if short {
		return nil, p.overbooked(run.span)
	}
	free := combine(whole, p.once, s, resource.Diff)
	recurring := p.recurring.repeated(p.maxPeriodMs, s)
	run, short = shortfall(free, recurring, s)
	if len(p.once.within(s)) == 0 {
		run, short = shortfall(whole, recurring, closed)
	}
	if short {
		return nil, p.overbooked(run.span)
	}
	free = overlay(free, recurring, s, resource.Diff)
	return overlay(free, who.old.during(s), s, resource.Sum), nil
}

// userRoom is what is left of the user's instantaneous-max-capacity over s (CapacityOverTimePolicy.availableResources).
func (p *plan) userRoom(who *requester, s span) curve {
	held := overlay(p.sum(p.users[who.user], s), who.old.during(s), s, resource.Diff)
	return combine(curve{{s.startMs, p.percentOfCapacity(p.rules.PeakPercent)}}, held, s, resource.Diff)
}

func (p *plan) percentOfCapacity(percent float32) resource.Vector {
	return yarn.Scale(&p.capacity, float64(percent/100))
}

// lesser returns one of the two amounts whole (Resources.min). So a resource that the calculator ignores is not checked.
func (p *plan) lesser(a, b resource.Vector) resource.Vector {
	return *p.calc.Lesser(&p.capacity, &a, &b)
}

// occurrences is how many times a request's window is checked, one period apart.
func (p *plan) occurrences(who *requester) int64 {
	if who.periodMs == 0 {
		return 1
	}
	return p.maxPeriodMs / who.periodMs
}

// room is what the policy lets a requester take over s, in every occurrence.
func (p *plan) room(who *requester, s span) (least curve, _ *refusal) {
	for i := range p.occurrences(who) {
		later := s.shifted(i * who.periodMs)
		room, refused := p.free(who, later)
		if refused != nil {
			return nil, refused
		}
		if p.rules.OverTime {
			room = combine(room, p.userRoom(who, later), later, p.lesser)
		}
		if i == 0 {
			least = room
			continue
		}
		for j := range room {
			room[j].atMs -= i * who.periodMs
		}
		least = combine(least, room, s, p.lesser)
	}
	return least, nil
}

// checkPolicy accepts or refuses a booking that an agent proposes (SharingPolicy.validate).
func (p *plan) checkPolicy(who *requester, b *booking) *refusal {
	room, refused := p.room(who, b.window)
	if refused != nil {
		return refused
	}
	run, short := shortfall(room, b.during(b.window), b.window)
	if short {
		return p.lacksRoom(who, run.span, run.a, "the agent's placement takes "+p.types.Format(*run.b))
	}
	if !p.rules.OverTime {
		return nil
	}
	return p.checkAverage(who, b)
}

// maxSamples bounds the moments at which one user's average is taken.
const maxSamples = 1_000_000

// checkAverage checks the user's mean over a sliding window against average-capacity (CapacityOverTimePolicy.validate).
func (p *plan) checkAverage(who *requester, b *booking) *refusal {
	windowMs := p.rules.WindowMs
	reach := span{b.window.startMs - windowMs, b.window.endMs + windowMs}
	if windowMs <= 0 || windowMs > maxSpanMs || (reach.endMs-reach.startMs)/windowMs > maxSamples {
		return invalid("no average can be taken over the reservation-window of %s, which is %d ms", p.path, windowMs)
	}
	// The booking that is being replaced counts twice: YARN adds it where it means to take it away.
	held := overlay(p.sum(p.users[who.user], reach), who.old.during(reach), reach, resource.Sum)
	own := b.during(reach)
	total := own
	if len(held) > 0 {
		total = combine(held, own, span{0, never}, resource.Sum)
		total = total[:total.stepsUpTo(never-1)]
	}
	if len(total) == 0 {
		return nil
	}
	areas, atInfinity := accumulate(total, windowMs)
	// The mean at a time is the area up to that time, less the area up to one window before, which lagging holds.
	// YARN adds a step at the largest time to any curve that it has merged. Moving that step by a window
	// overflows into the far past, so its area is subtracted during the first window. That mostly lifts the limit there.
	hasCycles := func(l *load) bool { return l != nil && len(l.recurring) > 2 }
	var lagging curve
	if len(held) > 0 || b.periodMs > 0 && len(b.shape) > 2 || hasCycles(p.users[who.user]) && who.old == nil {
		lagging = curve{{0, atInfinity}}
	}
	for _, each := range areas {
		lagging = append(lagging, step{each.atMs + windowMs, each.amount})
	}
	limit := p.percentOfCapacity(p.rules.AveragePercent)
	for run := range align(areas, lagging, span{max(reach.startMs, total[0].atMs-windowMs), reach.endMs + 1}) {
		mean := resource.Diff(*run.a, *run.b)
		if !mean.FitsIn(&limit) {
			return p.aboveAverage(who, span{run.startMs - windowMs, run.startMs}, mean, limit)
		}
	}
	return nil
}

// accumulate samples the area under c, divided by the window, at each step and
// once a window in between. It counts only memory and vcores.
func accumulate(c curve, windowMs int64) (areas curve, atInfinity resource.Vector) {
	var area resource.Vector
	after := func(i int, timeMs int64) (mean resource.Vector) {
		for _, kind := range []int{resource.Memory, resource.VCores} {
			sum := area[kind] + c[i].amount[kind]*(timeMs-c[i].atMs)
			mean[kind] = int64(int32(java.Long(math.Floor(float64(sum)/float64(windowMs) + 0.5))))
		}
		return mean
	}
	areas = slices.Grow(areas, len(c))
	last := len(c) - 1
	for i := range last {
		for t := c[i].atMs; t < c[i+1].atMs && len(areas) < 2*maxSamples; t += windowMs {
			areas = append(areas, step{t, after(i, t)})
		}
		area.AddTimes(&c[i].amount, c[i+1].atMs-c[i].atMs)
	}
	return append(areas, step{c[last].atMs, after(last, c[last].atMs)}), after(last, never)
}
