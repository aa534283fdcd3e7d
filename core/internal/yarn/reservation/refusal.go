package reservation

import (
	"cmp"
	"fmt"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// refusal says why a request has no place, and for a policy's, over which span.
type refusal struct {
	report.Reason
	full span
}

func refuse(code report.ReasonCode, full span, format string, args ...any) *refusal {
	return &refusal{report.Reason{Code: code, Message: fmt.Sprintf(format, args...)}, full}
}

func invalid(format string, args ...any) *refusal {
	return refuse(report.InvalidReservation, span{}, format, args...)
}

// exact writes a time as a scenario would, and in full: 1h30m, 90ms.
func exact(ms int64) string {
	var text string
	for _, unit := range []int64{3_600_000, 60_000, 1000, 1} {
		if part := ms / unit * unit; part > 0 {
			text, ms = text+scenario.Duration(part).String(), ms-part
		}
	}
	return cmp.Or(text, "0s")
}

// clock writes a time of the plan's as a time of the run.
func clock(timeMs int64) string { return exact(max(0, timeMs-epochMs)) }

func (s span) String() string { return "from " + clock(s.startMs) + " to " + clock(s.endMs) }

// check is what the ResourceManager asks of a request before any agent sees it.
func (p *plan) check(request *workload.Definition, nowMs int64) *refusal {
	var neededMs int64
	var largest resource.Vector
	for i := range request.Stages {
		stage := &request.Stages[i]
		if gang := gangs(stage, 1); p.calc.Compare(&p.capacity, &gang, &largest) > 0 {
			largest = gang
		}
		if request.IsOrdered() {
			neededMs += stage.DurationMs
		} else {
			neededMs = max(neededMs, stage.DurationMs)
		}
	}
	window, needsAll := span{request.ArrivalMs, request.DeadlineMs}.shifted(epochMs), request.Order != scenario.AnyStage
	switch windowMs, periodMs := window.endMs-window.startMs, request.PeriodMs; {
	case window.endMs <= nowMs:
		return invalid("its deadline of %s has passed at %s", clock(window.endMs), clock(nowMs))
	case needsAll && windowMs < neededMs:
		return invalid("its stages take %s, and its window %v is only %s long", exact(neededMs), window, exact(windowMs))
	case needsAll && p.calc.Compare(&p.capacity, &largest, &p.capacity) > 0:
		return refuse(report.NoOvercommit, window, "the no-overcommit policy refuses it: its largest gang is %s, and %v all of %s is %s",
			p.types.Format(largest), window, p.path, p.types.Format(p.capacity))
	case periodMs == 0:
	case windowMs > periodMs:
		return invalid("its window of %s is longer than its recurrence of %s", exact(windowMs), exact(periodMs))
	case p.longestPeriodMs%periodMs != 0:
		return invalid("its recurrence of %s does not divide the max-periodicity of %s", exact(periodMs), exact(p.longestPeriodMs))
	case p.longestPeriodMs/periodMs > workload.MaxSlots:
		return invalid("it recurs more than %d times in the max-periodicity, which is Fairground's limit", workload.MaxSlots)
	}
	return nil
}

func (p *plan) overbooked(s span) *refusal {
	booked := p.sum(&p.ledger, span{s.startMs, s.startMs + 1}).at(s.startMs)
	return refuse(report.NoOvercommit, s, "the no-overcommit policy refuses it: %s is overbooked %v, with %s booked out of %s",
		p.path, s, p.types.Format(booked), p.types.Format(p.capacity))
}

// lacksRoom names the limit that leaves a claim only that much room over s, and the occurrence in which it does.
func (p *plan) lacksRoom(c *claim, s span, room *resource.Vector, need string) *refusal {
	for i := range p.occurrences(c) {
		later := s.shifted(i * c.periodMs)
		if free, _ := p.free(c, later); free.at(later.startMs) == *room {
			s = later
			break
		}
		if p.rules.OverTime && p.allowance(c, later).at(later.startMs) == *room {
			return refuse(report.CapacityOverTime, later, "the capacity-over-time policy refuses it: %v, %s has %s left of an instantaneous-max-capacity of %g%% of %s, and %s",
				later, c.userName, p.types.Format(resource.Max(*room, resource.Vector{})), p.rules.PeakPercent, p.path, need)
		}
	}
	return refuse(report.NoOvercommit, s, "the no-overcommit policy refuses it: %v, %s has %s free out of %s, and %s",
		s, p.path, p.types.Format(*room), p.types.Format(p.capacity), need)
}

func (p *plan) aboveAverage(c *claim, s span, mean, limit resource.Vector) *refusal {
	s.startMs = max(s.startMs, epochMs)
	return refuse(report.CapacityOverTime, s, "the capacity-over-time policy refuses it: what %s would hold %v averages %s over the reservation-window of %s, and an average-capacity of %g%% of %s is %s",
		c.userName, s, p.types.Format(mean), exact(p.rules.WindowMs), p.rules.AveragePercent, p.path, p.types.Format(limit))
}

func (a *attempt) aboveMaxAllocation(stage *workload.ReservedStage) *refusal {
	return refuse(report.AboveMaxAllocation, span{}, "stage %d has containers of %s, and the maximum allocation is %s",
		stage.Number, a.types.Format(stage.Size), a.types[:resource.VCores+1].Format(a.maxContainer))
}

func (a *attempt) noPlace(stage *workload.ReservedStage, within span, before curve) *refusal {
	return a.tightest(stage, within, before, "")
}

func (a *attempt) noPlaceWithoutGap(stage *workload.ReservedStage, within span, before curve) *refusal {
	return a.tightest(stage, within, before, ", with no gap")
}

// tightest blames the first of the stretches in which the fewest of a stage's gangs fit.
func (a *attempt) tightest(stage *workload.ReservedStage, within span, before curve, manner string) *refusal {
	if a.aligned {
		return &refusal{} // the greedy agent comes next, and only its refusal is told
	}
	durationMs := a.roundUp(stage.DurationMs)
	need := fmt.Sprintf("stage %d needs %s of %s for %s each, in gangs of %d, %v%s",
		stage.Number, textfmt.Count(stage.Count, "container"), a.types.Format(stage.Size), exact(durationMs), stage.Gang, within, manner)
	if within.endMs-within.startMs < durationMs {
		if len(before) == 0 || !a.request.IsOrdered() {
			return invalid("%s, which is too short", need)
		}
		// The stages before it have used up the time, so the whole window is to blame.
		within, before, need = a.window, nil, need+", which is all that the other stages leave it"
	}
	room, refused := a.room(a.claim, within)
	if refused != nil {
		return refused
	}
	var worst block
	fewest := int64(never)
	for run := range align(room, before, within) {
		spare := resource.Diff(*run.a, *run.b)
		if fit := max(0, a.gangsIn(&spare, stage)); fit < fewest {
			fewest, worst = fit, block{run.span, *run.a}
		} else if fit == fewest && run.startMs == worst.endMs && (fit == 0 || *run.a == worst.amount) {
			worst.endMs = run.endMs
		}
	}
	if own := before.at(worst.startMs); !own.IsZero() {
		need = "its other stages take " + a.types.Format(own) + " of that; " + need
	}
	return a.lacksRoom(a.claim, worst.span, &worst.amount, need)
}
