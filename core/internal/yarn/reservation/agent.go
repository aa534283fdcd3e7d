package reservation

import (
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/scenario"
)

// attempt is one agent's try at placing a request, a stage at a time, with no going back.
type attempt struct {
	*plan
	*claim
	request *workload.Definition
	window  span
	aligned bool
	// load is what others have booked, which the aligned agent steers around.
	load curve
	// taken is what the stages so far have been given.
	taken curve
}

// book has the agents try a request in turn. It returns the booking that the
// reservation has afterwards, which on a refusal is normally the old one.
func (p *plan) book(index int, c *claim, request *workload.Definition, nowMs int64) (_ *booking, refused *refusal) {
	for _, aligned := range []bool{true, false} {
		if aligned && !p.rules.Aligned {
			continue
		}
		a := attempt{plan: p, claim: c, request: request, window: span{request.ArrivalMs, request.DeadlineMs}.shifted(epochMs), aligned: aligned}
		if refused = a.place(); refused != nil {
			continue
		}
		b := &booking{index: index, user: c.user, window: a.window, periodMs: c.periodMs, acceptedMs: nowMs}
		b.shape, b.lostTail = a.shape()
		if refused = p.admit(c, b); refused == nil {
			return b, nil
		}
	}
	return c.old, refused
}

// admit puts a booking in the plan. An update is vetted beside the old booking and
// again without it; if only the second fails, the old one must pass as if it were new.
func (p *plan) admit(c *claim, b *booking) *refusal {
	refused, old := p.vet(c, b), c.old
	if refused == nil && old != nil {
		p.remove(old)
		c.old = nil
		if refused = p.vet(c, b); refused != nil {
			again, restored := claim{user: c.user, userName: c.userName, periodMs: old.periodMs}, *old
			if restored.acceptedMs = b.acceptedMs; p.vet(&again, &restored) == nil {
				c.old = &restored
				p.insert(c.old)
			}
		}
	}
	if refused == nil {
		p.insert(b)
	}
	return refused
}

// shape is what was placed, as the plan keeps it. YARN drops the part of a
// recurring booking that runs over the end of a period.
func (a *attempt) shape() (shape curve, lostTail bool) {
	blocks := a.taken.blocks()
	for _, each := range blocks {
		if a.periodMs > 0 {
			each.span = each.shifted(-blocks[0].startMs / a.periodMs * a.periodMs)
			lostTail, each.endMs = each.endMs > a.periodMs, min(each.endMs, a.periodMs)
		}
		if each.startMs < each.endMs {
			shape.add(&each, 1)
		}
	}
	return shape, lostTail
}

func (a *attempt) place() (refused *refusal) {
	if a.aligned {
		steps := span{a.roundUp(a.window.startMs), a.roundDown(a.window.endMs)}
		a.load = overlay(a.sum(&a.ledger, steps), a.old.during(steps), steps, resource.Diff)
	}
	stages := slices.Clone(a.request.Stages)
	if !a.early {
		slices.Reverse(stages)
	}
	for i := range stages {
		stage := &stages[i]
		if a.calc.Compare(&a.capacity, &stage.Size, &a.maxContainer) > 0 {
			return a.aboveMaxAllocation(stage)
		}
		within, before := a.stageWindow(stages[i:]), slices.Clone(a.taken)
		placed, fatal := a.placeStage(stage, within)
		switch {
		case fatal != nil:
			return fatal
		case placed == nil:
			if refused = a.noPlace(stage, within, before); a.request.Order != scenario.AnyStage {
				return refused
			}
		case a.request.Order == scenario.AnyStage:
			return nil
		case a.request.Order == scenario.OrderedNoGap && a.leavesGap(before, placed):
			return a.noPlaceWithoutGap(stage, within, before)
		}
	}
	return refused
}

// placeStage returns the spans that a stage is given, or nil if it does not fit.
// A refusal ends the attempt, whatever the other stages could do.
func (a *attempt) placeStage(stage *workload.ReservedStage, within span) (placed []span, fatal *refusal) {
	if within.startMs >= within.endMs || !a.aligned && within.startMs+stage.DurationMs > within.endMs {
		return nil, nil
	}
	room, fatal := a.room(a.claim, within)
	if fatal != nil {
		return nil, fatal
	}
	var blocks []block
	var left int64
	if a.aligned {
		blocks, left, fatal = a.spread(stage, within, room)
	} else {
		blocks, left = a.pack(stage, within, room)
	}
	for _, each := range blocks {
		if left > 0 {
			a.taken.add(&each, -1)
		} else {
			placed = append(placed, each.span)
		}
	}
	return placed, fatal
}

// stageWindow is where the first of the remaining stages may go. The aligned agent
// keeps spare time back for the later ones, in proportion to their memory-time.
func (a *attempt) stageWindow(remaining []workload.ReservedStage) span {
	within := a.window
	if !a.request.IsOrdered() {
		return within
	}
	if len(a.taken) > 0 && a.early {
		within.startMs = a.taken[len(a.taken)-1].atMs
	} else if len(a.taken) > 0 {
		within.endMs = a.taken[0].atMs
	}
	if !a.aligned {
		return within
	}
	var weight, total float64
	spareMs := within.endMs - within.startMs
	for _, stage := range slices.Backward(remaining) {
		weight = float64(stage.DurationMs * stage.Size[resource.Memory] * stage.Count)
		total, spareMs = total+weight, spareMs-a.roundUp(stage.DurationMs)
	}
	ownMs, extraMs := a.roundUp(remaining[0].DurationMs), float64(float64(spareMs)*(weight/total))
	if a.early {
		within.endMs = a.roundDown(java.Long(float64(within.startMs+ownMs) + extraMs))
	} else {
		within.startMs = a.roundUp(java.Long(float64(within.endMs-ownMs) - extraMs))
	}
	return within
}

// leavesGap reports whether a stage's spans fail to join each other, end to end, and the stages before.
func (a *attempt) leavesGap(before curve, placed []span) bool {
	loose := map[int64]bool{}
	whole := placed[0]
	for _, s := range placed {
		whole = span{min(whole.startMs, s.startMs), max(whole.endMs, s.endMs)}
		for _, edge := range []int64{s.startMs, s.endMs} {
			if loose[edge] = !loose[edge]; !loose[edge] {
				delete(loose, edge)
			}
		}
	}
	return len(loose) != 2 || len(before) > 0 && (before[len(before)-1].atMs < whole.startMs || whole.endMs < before[0].atMs)
}

// gangsIn is how many gangs an amount holds. The dominant calculator compares each
// one's largest share, so it can count gangs for which some resource is lacking.
func (p *plan) gangsIn(amount *resource.Vector, stage *workload.ReservedStage) int64 {
	gang := gangs(stage, 1)
	return int64(java.Int(math.Floor(float64(p.calc.Divide(&p.capacity, amount, &gang)))))
}

func gangs(stage *workload.ReservedStage, count int64) (amount resource.Vector) {
	amount.AddTimes(&stage.Size, count*stage.Gang)
	return amount
}
