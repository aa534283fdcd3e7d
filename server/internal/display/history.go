package display

import (
	"slices"

	"github.com/fairground-sim/fairground/core/report"
)

// history shows how far the run is from what the real cluster did.
func history(rows []report.History) (tables string) {
	columns := []column[report.History]{
		textColumn("queue", func(h report.History) string { return h.Queue }),
		numberColumn("apps", func(h report.History) string { return Count(h.Apps) }),
	}
	beside := func(title string, pick func(report.Waits) int64) {
		columns = append(columns,
			numberColumn("observed "+title, func(h report.History) string { return Duration(pick(h.ObservedMs)) }),
			numberColumn("simulated", func(h report.History) string { return Duration(pick(h.SimulatedMs)) }))
	}
	beside("p50", func(w report.Waits) int64 { return w.P50 })
	beside("p95", func(w report.Waits) int64 { return w.P95 })
	beside("max", func(w report.Waits) int64 { return w.Max })
	for _, measure := range [][2]string{{"start", "the AM's start"}, {"wait", "the first task"}, {"elapsed", "the end"}} {
		own := slices.DeleteFunc(slices.Clone(rows), func(h report.History) bool { return h.Measure != measure[0] })
		tables += section("Observed and simulated, from submission to "+measure[1], own, columns...)
	}
	return tables
}

// estimateFacts returns a line for the summary if any of the workload is an estimate.
func estimateFacts(apps []report.App) []summaryLine {
	estimated := 0
	for _, app := range apps {
		if app.Observed != nil && app.Observed.Estimate {
			estimated++
		}
	}
	if estimated == 0 {
		return nil
	}
	return []summaryLine{{"Estimate", "the containers of " + plural(estimated, "app") + " are estimated from resource-seconds"}}
}
