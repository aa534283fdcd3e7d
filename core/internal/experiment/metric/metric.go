// Package metric measures a report: the figures that a comparison shows and an
// expectation bounds, for the cluster or for a group of apps.
package metric

import (
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/record"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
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
		return textfmt.Time(int64(value))
	}
	return textfmt.Number(value)
}

// Metric is one figure. Of returns false if the group has no such figure.
type Metric struct {
	Name string
	Unit Unit
	// Misses has the gaps through which a job could make the figure look better than it is.
	Misses Gap
	// OnlyGrows says that the true figure is at least as large as one with gaps.
	OnlyGrows bool
	Of        func(Group) (float64, bool)
}

// UtilizationName is the one metric that has a value for each resource.
const UtilizationName = "utilization"

// All lists the metrics, with the utilization of one resource.
func All(resource string) []Metric {
	const (
		ofWaits = Unsubmitted | Unstarted
		ofEnds  = Unsubmitted | Failed | Alive
		ofCount = Unsubmitted | Stopped
		ofUse   = ofCount | Failed | Unstarted | Stuck
	)
	p50 := func(w report.Waits) int64 { return w.P50 }
	p95 := func(w report.Waits) int64 { return w.P95 }
	longest := func(w report.Waits) int64 { return w.Max }
	return []Metric{
		{
			Name: "apps", Unit: Count, Misses: Unsubmitted, OnlyGrows: true,
			Of: count(func(j *Job) bool { return j.State != report.Unsubmitted }),
		},
		{Name: "stuck", Unit: Count, Misses: ofCount | Failed, Of: count(func(j *Job) bool { return j.Stuck })},
		{Name: "failed", Unit: Count, Misses: ofCount, OnlyGrows: true, Of: count((*Job).Failed)},
		{Name: "unfinished", Unit: Count, Misses: Unsubmitted | Failed, Of: func(g Group) (float64, bool) {
			alive, _ := count((*Job).Live)(g)
			return alive, !g.run.isStorm()
		}},
		{
			Name: "preempted", Unit: Count, Misses: ofCount | Failed | Unstarted, OnlyGrows: true,
			Of: total(func(j *Job) int64 { return j.Preempted }),
		},
		{Name: "waitP50", Misses: ofWaits, Of: wait(p50)},
		{Name: "waitP95", Misses: ofWaits, Of: wait(p95)},
		{Name: "waitMax", Misses: ofWaits, OnlyGrows: true, Of: wait(longest)},
		{Name: "turnaroundP50", Misses: ofEnds, Of: turnaround(p50)},
		{Name: "turnaroundP95", Misses: ofEnds, Of: turnaround(p95)},
		{Name: "turnaroundMax", Misses: ofEnds, OnlyGrows: true, Of: turnaround(longest)},
		{Name: "finish", Misses: ofEnds, OnlyGrows: true, Of: func(g Group) (float64, bool) {
			_, lastMs, ok := g.span()
			return float64(lastMs), ok
		}},
		{Name: "makespan", Misses: ofEnds, OnlyGrows: true, Of: func(g Group) (float64, bool) {
			firstMs, lastMs, ok := g.span()
			return float64(lastMs - firstMs), ok
		}},
		{
			Name: "fairness", Unit: Fraction, Misses: ofUse,
			Of: func(g Group) (float64, bool) { return g.run.Report.Summary.Fairness, g.isCluster },
		},
		{Name: "nodeHours", Unit: Count, Misses: ofUse, OnlyGrows: true, Of: func(g Group) (float64, bool) {
			hours := g.run.Report.Summary.NodeHours
			return hours, g.isCluster && hours > 0
		}},
		{Name: "useOfShare", Unit: Fraction, Misses: ofUse, Of: func(g Group) (float64, bool) {
			return ratio(float64(g.meanUsed["memory"]), g.entitled), g.meanUsed != nil && g.entitled > 0
		}},
		{
			Name: UtilizationName, Unit: Fraction, Misses: ofUse,
			Of: func(g Group) (float64, bool) { return g.Utilization(resource) },
		},
	}
}

func (r *Run) isStorm() bool { return r.Report.Scheduler == scenario.Storm }

// Utilization is the group's mean use of a resource, as a fraction of the cluster's.
func (g Group) Utilization(resource string) (float64, bool) {
	whole, known := g.run.Report.Summary.Utilization[resource]
	if g.isCluster {
		return whole, known
	}
	return ratio(float64(g.meanUsed[resource]), g.run.meanCapacity(resource)), known && g.meanUsed != nil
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

func (g Group) times() (times record.Times) {
	for _, job := range g.jobs {
		if job.WasAccepted() {
			times.Add(job.WaitMs, job.TurnaroundMs, job.Complete())
		}
	}
	return times
}

func wait(pick func(report.Waits) int64) func(Group) (float64, bool) {
	return func(g Group) (float64, bool) {
		times := g.times()
		return float64(pick(times.Waits())), times.Count() > 0
	}
}

// turnaround has no value for topologies of which none was killed, because they are meant to keep running.
func turnaround(pick func(report.Waits) int64) func(Group) (float64, bool) {
	return func(g Group) (float64, bool) {
		times := g.times()
		hasMeaning := !g.run.isStorm() || slices.ContainsFunc(g.jobs, (*Job).Complete)
		return float64(pick(times.Turnarounds())), times.Count() > 0 && hasMeaning
	}
}

// span runs from the first submission to the last job's end, or to the run's.
func (g Group) span() (firstMs, lastMs int64, ok bool) {
	firstMs = math.MaxInt64
	for _, job := range g.jobs {
		if job.WasAccepted() {
			firstMs, lastMs, ok = min(firstMs, job.SubmitMs), max(lastMs, job.EndMs()), true
		}
	}
	return min(firstMs, lastMs), lastMs, ok
}
