// Package metric measures a report: the figures that a comparison shows and an
// expectation bounds, for the cluster or for a group of apps.
package metric

import (
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/words"
	"github.com/fairground-sim/fairground/core/report"
)

// Unit is what a metric counts.
type Unit int

// The units. A Time is in milliseconds.
const (
	Time Unit = iota
	Count
	Fraction
)

// Format writes a value for a message.
func (u Unit) Format(value float64) string {
	if u == Time {
		return words.Time(int64(value))
	}
	return words.Number(value)
}

// Metric is one figure. Of returns false if the group has no such figure.
type Metric struct {
	Name string
	Unit Unit
	// NeedsEnd says that the figure is only a lower bound while a job has not finished.
	NeedsEnd bool
	Of       func(Group) (float64, bool)
}

// UtilizationName is the one metric that has a value for each resource.
const UtilizationName = "utilization"

// All lists the metrics, with the utilization of one resource.
func All(resource string) []Metric {
	return []Metric{
		{Name: "apps", Unit: Count, Of: total(func(*Job) int64 { return 1 })},
		{Name: "stuck", Unit: Count, Of: count(func(j *Job) bool { return j.Stuck })},
		{Name: "failed", Unit: Count, Of: count((*Job).Failed)},
		{Name: "preempted", Unit: Count, Of: total(func(j *Job) int64 { return j.Preempted })},
		{Name: "waitP50", Of: wait(50)},
		{Name: "waitP95", Of: wait(95)},
		{Name: "waitMax", Of: wait(100)},
		{Name: "finish", NeedsEnd: true, Of: func(g Group) (float64, bool) {
			_, lastMs, ok := g.span()
			return float64(lastMs), ok
		}},
		{Name: "makespan", NeedsEnd: true, Of: func(g Group) (float64, bool) {
			firstMs, lastMs, ok := g.span()
			return float64(lastMs - firstMs), ok
		}},
		{Name: "fairness", Unit: Fraction, Of: func(g Group) (float64, bool) { return g.run.Report.Summary.Fairness, g.isCluster }},
		{Name: "nodeHours", Unit: Count, Of: func(g Group) (float64, bool) {
			hours := g.run.Report.Summary.NodeHours
			return hours, g.isCluster && hours > 0
		}},
		{Name: "useOfShare", Unit: Fraction, Of: func(g Group) (float64, bool) {
			return ratio(float64(g.meanUsed["memory"]), g.entitled), g.meanUsed != nil && g.entitled > 0
		}},
		{Name: UtilizationName, Unit: Fraction, Of: func(g Group) (float64, bool) { return g.Utilization(resource) }},
	}
}

// Utilization is the group's mean use of a resource, as a fraction of the cluster's.
func (g Group) Utilization(resource string) (float64, bool) {
	whole, known := g.run.Report.Summary.Utilization[resource]
	if g.isCluster {
		return whole, known
	}
	return ratio(float64(g.meanUsed[resource]), g.run.meanCapacity(resource)), known && g.meanUsed != nil
}

// Unfinished counts the jobs that are still alive, or that the scheduler refused or cut short.
func (g Group) Unfinished() int {
	n, _ := count(func(j *Job) bool { return j.Live() || j.Failed() })(g)
	return int(n)
}

// IsEmpty reports whether the group has no job.
func (g Group) IsEmpty() bool { return len(g.jobs) == 0 }

// Rounded keeps the six decimals of a report's fractions.
func Rounded(value float64) float64 { return math.Round(float64(value*1e6)) / 1e6 }

func ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return Rounded(part / whole)
}

func total(of func(*Job) int64) func(Group) (float64, bool) {
	return func(g Group) (float64, bool) {
		var sum int64
		for _, job := range g.jobs {
			sum += of(job)
		}
		return float64(sum), true
	}
}

func count(is func(*Job) bool) func(Group) (float64, bool) {
	return total(func(j *Job) int64 {
		if is(j) {
			return 1
		}
		return 0
	})
}

// wait is a nearest-rank percentile over the jobs that were accepted, as in a report.
func wait(percent int) func(Group) (float64, bool) {
	return func(g Group) (float64, bool) {
		var waits []int64
		for _, job := range g.jobs {
			if job.State != report.Rejected {
				waits = append(waits, job.WaitMs)
			}
		}
		if len(waits) == 0 {
			return 0, false
		}
		slices.Sort(waits)
		return float64(waits[(percent*len(waits)+99)/100-1]), true
	}
}

// span runs from the first submission to the last job's end, or to the run's.
func (g Group) span() (firstMs, lastMs int64, ok bool) {
	firstMs = math.MaxInt64
	for _, job := range g.jobs {
		if job.State == report.Rejected {
			continue
		}
		endMs := g.run.Report.TimeMs
		if job.FinishMs != nil {
			endMs = *job.FinishMs
		}
		firstMs, lastMs, ok = min(firstMs, job.SubmitMs), max(lastMs, endMs), true
	}
	return min(firstMs, lastMs), lastMs, ok
}
