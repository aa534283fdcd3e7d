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

// refusal says why a request was refused. If a policy refused it, full is the time in which there is no room.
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

// formatDuration writes a time as a scenario would, and in full: 1h30m, 90ms.
func formatDuration(ms int64) string {
	var text string
	for _, unit := range []int64{3_600_000, 60_000, 1000, 1} {
		part := ms / unit * unit
		if part > 0 {
			text += scenario.Duration(part).String()
			ms -= part
		}
	}
	return cmp.Or(text, "0s")
}

// formatTime writes a plan's Unix time as the time since the start of the run.
func formatTime(timeMs int64) string { return formatDuration(max(0, timeMs-epochMs)) }

func (s span) String() string { return "from " + formatTime(s.startMs) + " to " + formatTime(s.endMs) }

// The functions below word the refusals of the policies and the agents.

func (p *plan) overbooked(s span) *refusal {
	booked := p.sum(&p.load, span{s.startMs, s.startMs + 1}).at(s.startMs)
	return refuse(report.NoOvercommit, s, "the no-overcommit policy refuses it: %s is overbooked %v, with %s booked out of %s",
		p.path, s, p.types.Format(booked), p.types.Format(p.capacity))
}

// lacksRoom names the policy that leaves the requester only that much room over s, and the occurrence in which it does.
func (p *plan) lacksRoom(who *requester, s span, room *resource.Vector, need string) *refusal {
	for i := range p.occurrences(who) {
		later := s.shifted(i * who.periodMs)
		free, _ := p.free(who, later)
		if free.at(later.startMs) == *room {
			s = later
			break
		}
		if p.rules.OverTime && p.userRoom(who, later).at(later.startMs) == *room {
			return refuse(report.CapacityOverTime, later,
				"the capacity-over-time policy refuses it: %v, %s has %s left of an instantaneous-max-capacity of %g%% of %s, and %s",
				later, who.userName, p.types.Format(resource.Max(*room, resource.Vector{})), p.rules.PeakPercent, p.path, need)
		}
	}
	return refuse(report.NoOvercommit, s, "the no-overcommit policy refuses it: %v, %s has %s free out of %s, and %s",
		s, p.path, p.types.Format(*room), p.types.Format(p.capacity), need)
}

func (p *plan) aboveAverage(who *requester, s span, mean, limit resource.Vector) *refusal {
	s.startMs = max(s.startMs, epochMs)
	return refuse(report.CapacityOverTime, s,
		"the capacity-over-time policy refuses it: what %s would hold %v averages %s over the reservation-window of %s, "+
			"and an average-capacity of %g%% of %s is %s",
		who.userName, s, p.types.Format(mean), formatDuration(p.rules.WindowMs), p.rules.AveragePercent, p.path, p.types.Format(limit))
}

func (a *attempt) aboveMaxAllocation(stage *workload.ReservedStage) *refusal {
	return refuse(report.AboveMaxAllocation, span{}, "stage %d has containers of %s, and the maximum allocation is %s",
		stage.Number, a.types.Format(stage.Size), a.types[:resource.VCores+1].Format(a.maxContainer))
}

func (a *attempt) noPlace(stage *workload.ReservedStage, within span, before curve) *refusal {
	return a.explainNoPlace(stage, within, before, "")
}

func (a *attempt) noPlaceWithoutGap(stage *workload.ReservedStage, within span, before curve) *refusal {
	return a.explainNoPlace(stage, within, before, ", with no gap")
}

// explainNoPlace explains a stage that did not fit by the first run of time in which the fewest of its gangs fit.
// Before is what the earlier stages have taken.
func (a *attempt) explainNoPlace(stage *workload.ReservedStage, within span, before curve, suffix string) *refusal {
	if a.aligned {
		// The greedy agent comes next, and only its refusal is reported.
		return &refusal{}
	}
	durationMs := a.roundUp(stage.DurationMs)
	need := fmt.Sprintf("stage %d needs %s of %s for %s each, in gangs of %d, %v%s",
		stage.Number, textfmt.Count(stage.Count, "container"), a.types.Format(stage.Size),
		formatDuration(durationMs), stage.Gang, within, suffix)
	if within.endMs-within.startMs < durationMs {
		if len(before) == 0 || !a.request.IsOrdered() {
			return invalid("%s, which is too short", need)
		}
		// The stages before it have used up the time, so the reason is sought in the whole window.
		within, before = a.window, nil
		need += ", which is all that the other stages leave it"
	}
	room, refused := a.room(a.requester, within)
	if refused != nil {
		return refused
	}
	var worst block
	fewest := int64(never)
	for run := range align(room, before, within) {
		spare := resource.Diff(*run.a, *run.b)
		fit := max(0, a.gangsIn(&spare, stage))
		if fit < fewest {
			fewest, worst = fit, block{run.span, *run.a}
		} else if fit == fewest && run.startMs == worst.endMs && (fit == 0 || *run.a == worst.amount) {
			worst.endMs = run.endMs
		}
	}
	own := before.at(worst.startMs)
	if !own.IsZero() {
		need = "its other stages take " + a.types.Format(own) + " of that; " + need
	}
	return a.lacksRoom(a.requester, worst.span, &worst.amount, need)
}
