package metric

import "github.com/fairground-sim/fairground/core/report"

// Gap is a set of reasons why a figure may not cover all of a job.
type Gap uint8

// Each reason is one bit.
const (
	Unsubmitted Gap = 1 << iota
	// Failed is for a job that was rejected or cut short.
	Failed
	// Unstarted is for a job whose wait never ended.
	Unstarted
	Stuck
	// Stopped is for a job that is alive in a run that was stopped early. Alive is for any job that is alive.
	Stopped
	Alive
)

// Gaps gives the reasons that apply to one of the run's jobs.
func (r *Run) Gaps(j *Job) (gaps Gap) {
	add := func(gap Gap, applies bool) {
		if applies {
			gaps |= gap
		}
	}
	add(Unsubmitted, j.State == report.Unsubmitted)
	add(Failed, j.Failed())
	add(Unstarted, j.State == report.Rejected || j.Unstarted && (j.Live() || j.Failed()))
	add(Stuck, j.Stuck)
	add(Stopped, j.Live() && r.CanChange)
	add(Alive, j.Live())
	return gaps
}

// IsPartial reports whether a metric leaves out something of one of the group's jobs.
func (g Group) IsPartial(m Metric) bool {
	if g.isCluster && g.run.Report.Summary.Unsubmitted > 0 {
		return true
	}
	misses := m.Misses
	if g.run.isStorm() {
		misses &^= Alive // a topology is meant to stay
	}
	for _, job := range g.jobs {
		if g.run.Gaps(job)&misses != 0 {
			return true
		}
	}
	return false
}
