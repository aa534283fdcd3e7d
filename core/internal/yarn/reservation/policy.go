package reservation

import (
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/yarn"
)

// claim is who asks for room. Old is the booking that an update would replace.
type claim struct {
	user     int
	userName string
	periodMs int64
	old      *booking
}

// free is what nobody else has booked over s. YARN gives up if the plan is
// overbooked anywhere in s, or at its very end.
func (p *plan) free(c *claim, s span) (curve, *refusal) {
	whole, closed := curve{{s.startMs, p.capacity}}, span{s.startMs, s.endMs + 1}
	if run, short := shortfall(whole, p.once, closed); short {
		return nil, p.overbooked(run.span)
	}
	free, recurring := combine(whole, p.once, s, resource.Diff), p.recurring.repeated(p.longestPeriodMs, s)
	run, short := shortfall(free, recurring, s)
	if len(p.once.within(s)) == 0 {
		run, short = shortfall(whole, recurring, closed)
	}
	if short {
		return nil, p.overbooked(run.span)
	}
	return overlay(overlay(free, recurring, s, resource.Diff), c.old.during(s), s, resource.Sum), nil
}

// allowance is what is left of the user's instantaneous maximum over s.
func (p *plan) allowance(c *claim, s span) curve {
	held := overlay(p.sum(p.users[c.user], s), c.old.during(s), s, resource.Diff)
	return combine(curve{{s.startMs, p.part(p.rules.PeakPercent)}}, held, s, resource.Diff)
}

func (p *plan) part(percent float32) resource.Vector {
	return yarn.Scale(&p.capacity, float64(percent/100))
}

// lesser takes one amount whole, so the resources that the calculator does not see come along unchecked.
func (p *plan) lesser(a, b resource.Vector) resource.Vector {
	return *p.calc.Lesser(&p.capacity, &a, &b)
}

// occurrences is how many times a claim's window is looked at, a period apart.
func (p *plan) occurrences(c *claim) int64 {
	if c.periodMs == 0 {
		return 1
	}
	return p.longestPeriodMs / c.periodMs
}

// room is what the policy lets a claim take over s, in every occurrence.
func (p *plan) room(c *claim, s span) (least curve, _ *refusal) {
	for i := range p.occurrences(c) {
		later := s.shifted(i * c.periodMs)
		room, refused := p.free(c, later)
		if refused != nil {
			return nil, refused
		}
		if p.rules.OverTime {
			room = combine(room, p.allowance(c, later), later, p.lesser)
		}
		if i == 0 {
			least = room
			continue
		}
		for j := range room {
			room[j].atMs -= i * c.periodMs
		}
		least = combine(least, room, s, p.lesser)
	}
	return least, nil
}

// vet is the policy's verdict on a booking that an agent proposes.
func (p *plan) vet(c *claim, b *booking) *refusal {
	room, refused := p.room(c, b.window)
	if refused != nil {
		return refused
	}
	if run, short := shortfall(room, b.during(b.window), b.window); short {
		return p.lacksRoom(c, run.span, run.a, "the agent's placement takes "+p.types.Format(*run.b))
	}
	if !p.rules.OverTime {
		return nil
	}
	return p.vetAverage(c, b)
}

// maxSamples bounds the moments at which one user's average is taken.
const maxSamples = 1_000_000

// vetAverage holds the user's mean over a sliding window to average-capacity.
func (p *plan) vetAverage(c *claim, b *booking) *refusal {
	windowMs := p.rules.WindowMs
	reach := span{b.window.startMs - windowMs, b.window.endMs + windowMs}
	if windowMs <= 0 || windowMs > maxSpanMs || (reach.endMs-reach.startMs)/windowMs > maxSamples {
		return invalid("no average can be taken over the reservation-window of %s, which is %d ms", p.path, windowMs)
	}
	// The booking that is being replaced counts twice: YARN adds it where it means to take it away.
	held, own := overlay(p.sum(p.users[c.user], reach), c.old.during(reach), reach, resource.Sum), b.during(reach)
	total := own
	if len(held) > 0 {
		total = combine(held, own, span{0, never}, resource.Sum)
		total = total[:total.begun(never-1)]
	}
	if len(total) == 0 {
		return nil
	}
	areas, atInfinity := accumulate(total, windowMs)
	// YARN marks the end of time on any curve that it has merged. The mark's area
	// overflows into the far past, which mostly lifts the limit for the first window.
	hasCycles := func(l *ledger) bool { return l != nil && len(l.recurring) > 2 }
	var lagging curve
	if len(held) > 0 || b.periodMs > 0 && len(b.shape) > 2 || hasCycles(p.users[c.user]) && c.old == nil {
		lagging = curve{{0, atInfinity}}
	}
	for _, each := range areas {
		lagging = append(lagging, step{each.atMs + windowMs, each.amount})
	}
	limit := p.part(p.rules.AveragePercent)
	for run := range align(areas, lagging, span{max(reach.startMs, total[0].atMs-windowMs), reach.endMs + 1}) {
		if mean := resource.Diff(*run.a, *run.b); !mean.FitsIn(&limit) {
			return p.aboveAverage(c, span{run.startMs - windowMs, run.startMs}, mean, limit)
		}
	}
	return nil
}

// accumulate samples the area under c, divided by the window, at each step and
// once a window in between. It counts memory and vcores alone.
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
