package core

import (
	"github.com/fairground-sim/fairground/core/internal/experiment/metric"
	"github.com/fairground-sim/fairground/core/report"
)

// Measure gives a report's figures, named as in a scenario's expectations: for
// each queue by its path, and for the cluster under "". Times are in
// milliseconds, and utilization is that of memory.
func Measure(r *report.Report) map[string]map[string]float64 {
	run := metric.Index(r)
	groups := map[string]metric.Group{"": run.Cluster()}
	for _, q := range r.Queues {
		groups[q.Path], _ = run.Queue(q.Path)
	}
	figures := map[string]map[string]float64{}
	for name, group := range groups {
		figures[name] = map[string]float64{}
		for _, m := range metric.All("memory") {
			value, known := m.Of(group)
			if known {
				figures[name][m.Name] = value
			}
		}
	}
	return figures
}
