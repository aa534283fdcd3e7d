package explain

import (
	"reflect"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/answer/compare"
	"github.com/fairground-sim/fairground/core/internal/experiment/metric"
	"github.com/fairground-sim/fairground/core/report"
)

// cost is what the other apps pay for a fix.
type cost struct {
	// payers are the apps that do worse with the fix, the worst first.
	payers []report.AppChange
	// worseStates counts the payers that end in a worse state. delayMs sums the delays of the others.
	worseStates, delayMs int64
	// hasSlightDelays says that some app is later, but by too little to count as a payer.
	hasSlightDelays bool
}

// costOf compares the run without a fix for the named app, and the run with it.
func costOf(before []metric.Job, after report.Report, app string) (c cost) {
	was := make(map[string]*metric.Job, len(before))
	for i := range before {
		was[before[i].Name] = &before[i]
	}
	// An app that follows another is submitted at different times in the two runs. It pays only if it is later by the
	// clock, so both of its times are counted from the same submission.
	shiftMs := map[string]int64{}
	after.Apps = slices.Clone(after.Apps)
	for i := range after.Apps {
		other := &after.Apps[i]
		old := was[other.Name]
		if old == nil || other.Name == app {
			continue
		}
		shiftMs[other.Name] = other.SubmitMs - old.SubmitMs
		other.SubmitMs, other.WaitMs = old.SubmitMs, other.WaitMs+shiftMs[other.Name]
		if old.State == report.Finished && other.State == report.Finished && *other.FinishMs > *old.FinishMs {
			c.hasSlightDelays = true
		}
	}
	_, losers, _ := compare.Jobs(before, metric.Jobs(&after))
	c.payers = slices.DeleteFunc(losers, func(loser report.AppChange) bool {
		return loser.Name == app || reflect.DeepEqual(loser.A, loser.B)
	})
	for i := range c.payers {
		payer := &c.payers[i]
		shift := shiftMs[payer.Name]
		payer.B.WaitMs -= shift
		payer.TurnaroundMs.B -= float64(shift)
		payer.TurnaroundMs.Delta -= float64(shift)
		c.worseStates += oneIf(payer.A.State != payer.B.State)
		c.delayMs += payer.DelayMs
	}
	return c
}
