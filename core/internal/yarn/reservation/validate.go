package reservation

import (
	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// validate checks a request before any agent sees it (ReservationInputValidator.validateReservationDefinition).
func (p *plan) validate(request *workload.Definition, nowMs int64) *refusal {
	var neededMs int64
	var largest resource.Vector
	for i := range request.Stages {
		stage := &request.Stages[i]
		gang := gangs(stage, 1)
		if p.calc.Compare(&p.capacity, &gang, &largest) > 0 {
			largest = gang
		}
		if request.IsOrdered() {
			neededMs += stage.DurationMs
		} else {
			neededMs = max(neededMs, stage.DurationMs)
		}
	}
	window := span{request.ArrivalMs, request.DeadlineMs}.shifted(epochMs)
	windowMs, periodMs := window.endMs-window.startMs, request.PeriodMs
	needsAll := request.Order != scenario.AnyStage
	switch {
	case window.endMs <= nowMs:
		return invalid("its deadline of %s has passed at %s", formatTime(window.endMs), formatTime(nowMs))
	case needsAll && windowMs < neededMs:
		return invalid("its stages take %s, and its window %v is only %s long",
			formatDuration(neededMs), window, formatDuration(windowMs))
	case needsAll && p.calc.Compare(&p.capacity, &largest, &p.capacity) > 0:
		return refuse(report.NoOvercommit, window,
			"the no-overcommit policy refuses it: its largest gang is %s, and %v all of %s is %s",
			p.types.Format(largest), window, p.path, p.types.Format(p.capacity))
	case periodMs == 0:
	case windowMs > periodMs:
		return invalid("its window of %s is longer than its recurrence of %s", formatDuration(windowMs), formatDuration(periodMs))
	case p.maxPeriodMs%periodMs != 0:
		return invalid("its recurrence of %s does not divide the max-periodicity of %s",
			formatDuration(periodMs), formatDuration(p.maxPeriodMs))
	case p.maxPeriodMs/periodMs > workload.MaxSlots:
		return invalid("it recurs more than %d times in the max-periodicity, which is Fairground's limit", workload.MaxSlots)
	}
	return nil
}
