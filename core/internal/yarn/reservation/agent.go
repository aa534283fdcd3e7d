package reservation

import (
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/scenario"
)

// attempt is one agent's try at placing a request (IterativePlanner). It places one stage at a time, and never goes back.
type attempt struct {
	*plan
	*requester
	request *workload.Definition
	window  span
	aligned bool
	// othersLoad is what others have booked. The aligned agent prefers the times at which it is low.
	othersLoad curve
	// taken is what the stages so far have been given.
	taken curve
}

// book has the agents try a request in turn (TryManyReservationAgents). It returns the booking
// that the reservation has afterwards, which on a refusal is normally the old one.
func (p *plan) book(index int, who *requester, request *workload.Definition, nowMs int64) (_ *booking, refused *refusal) {
	window := span{request.ArrivalMs, request.DeadlineMs}.shifted(epochMs)
	for _, aligned := range []bool{true, false} {
		if aligned && !p.rules.Aligned {
			continue
		}
		a := attempt{plan: p, requester: who, request: request, window: window, aligned: aligned}
		refused = a.place()
		if refused != nil {
			continue
		}
		b := &booking{index: index, user: who.user, window: a.window, periodMs: who.periodMs, acceptedMs: nowMs}
		b.shape, b.lostTail = a.shape()
		refused = p.admit(who, b)
		if refused == nil {
			return b, nil
		}
	}
	return who.old, refused
}

// admit puts a booking in the plan if the policy accepts it. An update is checked twice (InMemoryPlan.updateReservation):
// with the old booking in the plan, and then without it. If only the second check fails, YARN puts the
// old booking back as if it were new, and loses it if the policy refuses that too.
func (p *plan) admit(who *requester, b *booking) *refusal {
	refused, old := p.checkPolicy(who, b), who.old
	if refused == nil && old != nil {
		p.remove(old)
		who.old = nil
		refused = p.checkPolicy(who, b)
		if refused != nil {
			restored := *old
			restored.acceptedMs = b.acceptedMs
			again := requester{user: who.user, userName: who.userName, periodMs: old.periodMs}
			if p.checkPolicy(&again, &restored) == nil {
				who.old = &restored
				p.insert(who.old)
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
			lostTail = each.endMs > a.periodMs
			each.endMs = min(each.endMs, a.periodMs)
		}
		if each.startMs < each.endMs {
			shape.add(&each, 1)
		}
	}
	return shape, lostTail
}

// place finds a place for every stage or, under AnyStage, for one (IterativePlanner.computeJobAllocation).
func (a *attempt) place() (refused *refusal) {
	if a.aligned {
		steps := span{a.roundUp(a.window.startMs), a.roundDown(a.window.endMs)}
		a.othersLoad = overlay(a.sum(&a.load, steps), a.old.during(steps), steps, resource.Diff)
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
		placed, abort := a.placeStage(stage, within)
		switch {
		case abort != nil:
			return abort
		case placed == nil:
			refused = a.noPlace(stage, within, before)
			if a.request.Order != scenario.AnyStage {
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
func (a *attempt) placeStage(stage *workload.ReservedStage, within span) (placed []span, abort *refusal) {
	if within.startMs >= within.endMs || !a.aligned && within.startMs+stage.DurationMs > within.endMs {
		return nil, nil
	}
	room, abort := a.room(a.requester, within)
	if abort != nil {
		return nil, abort
	}
	var blocks []block
	var left int64
	if a.aligned {
		blocks, left, abort = a.placeAligned(stage, within, room)
	} else {
		blocks, left = a.placeGreedily(stage, within, room)
	}
	for _, each := range blocks {
		if left > 0 {
			a.taken.add(&each, -1)
		} else {
			placed = append(placed, each.span)
		}
	}
	return placed, abort
}

// stageWindow is where the first of the remaining stages may go (StageExecutionIntervalUnconstrained). The aligned agent keeps
// spare time back for the later stages, in proportion to their memory × time (StageExecutionIntervalByDemand).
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
		total += weight
		spareMs -= a.roundUp(stage.DurationMs)
	}
	ownMs := a.roundUp(remaining[0].DurationMs)
	extraMs := float64(float64(spareMs) * (weight / total))
	if a.early {
		within.endMs = a.roundDown(java.Long(float64(within.startMs+ownMs) + extraMs))
	} else {
		within.startMs = a.roundUp(java.Long(float64(within.endMs-ownMs) - extraMs))
	}
	return within
}

// leavesGap reports whether a stage's spans fail to join each other end to end, or to join
// the stages before (IterativePlanner.validateOrderNoGap).
func (a *attempt) leavesGap(before curve, placed []span) bool {
	// An edge at which two spans meet cancels out, so an unbroken chain leaves exactly two.
	openEdges := map[int64]bool{}
	whole := placed[0]
	for _, s := range placed {
		whole = span{min(whole.startMs, s.startMs), max(whole.endMs, s.endMs)}
		for _, edge := range []int64{s.startMs, s.endMs} {
			if openEdges[edge] {
				delete(openEdges, edge)
			} else {
				openEdges[edge] = true
			}
		}
	}
	isApart := len(before) > 0 && (before[len(before)-1].atMs < whole.startMs || whole.endMs < before[0].atMs)
	return len(openEdges) != 2 || isApart
}

// gangsIn is how many gangs an amount holds. The dominant calculator compares each
// one's largest share, so it can count gangs for which some resource is lacking.
func (p *plan) gangsIn(amount *resource.Vector, stage *workload.ReservedStage) int64 {
	gang := gangs(stage, 1)
	return int64(java.Int(math.Floor(float64(p.calc.Divide(&p.capacity, amount, &gang)))))
}

// gangs is the size of that many gangs. A gang is the containers of a stage that must run at the same time.
func gangs(stage *workload.ReservedStage, count int64) (amount resource.Vector) {
	amount.AddTimes(&stage.Size, count*stage.Gang)
	return amount
}
