package jobs

import (
	"math"
	"slices"
	"time"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/input/units"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// alignStart makes the times of all traces with dates count from the same time 0.
// That is the scenario's start or, if it has none, their first submission.
func alignStart(whole *scenario.Scenario, traces []*Trace, findings *finding.List) {
	dated := slices.DeleteFunc(slices.Clone(traces), func(t *Trace) bool { return !t.HasDates || len(t.Jobs) == 0 })
	start, isGiven := report.Start(whole.Start).At(0)
	_, offsetS := start.Zone()
	first := scenario.App{Submit: math.MaxInt64}
	zone := time.UTC
	for _, t := range dated {
		for i := range t.Jobs {
			job := &t.Jobs[i]
			if t.IsLocalTime {
				job.Submit -= scenario.Duration(offsetS) * 1000
			}
			if job.Submit < first.Submit {
				first, zone = *job, time.FixedZone("", t.OffsetS)
			}
		}
	}
	originMs := int64(first.Submit)
	isDate := len(dated) > 0 && originMs >= units.EarliestDateMs
	switch {
	case isDate && !isGiven:
		whole.Start = units.Date(time.UnixMilli(originMs).In(zone))
	case isDate && originMs < start.UnixMilli():
		findings.Errorf(first.Source, "bad-value",
			"this job is submitted at %s, before the scenario's start, %s; make start earlier, or leave it out",
			report.Start(whole.Start).Date(originMs-start.UnixMilli()), report.Start(whole.Start).Date(0))
	case isDate:
		originMs = start.UnixMilli()
	}
	for _, t := range dated {
		for i := range t.Jobs {
			t.Jobs[i].Submit -= scenario.Duration(originMs)
		}
	}
	for _, t := range traces {
		if whole.Start == "" {
			whole.Start = t.Start
		}
	}
}
