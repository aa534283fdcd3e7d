package expect

import (
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/experiment/metric"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/report"
)

// doubt names the jobs that could be the only reason why the figure is within the limit. It is empty if there are none.
func (l *Limit) doubt(baseline, run *metric.Run, before, group metric.Group) string {
	var fates []string
	names := map[string][]string{}
	for _, job := range slices.Concat(group.Jobs(), strays(run, before, group)) {
		gaps := run.Gaps(job) & l.metric.Misses
		if gaps == 0 || l.needsBaseline() && l.faredAlike(baseline, run, job) {
			continue
		}
		fate := fateOf(job, gaps)
		if names[fate] == nil {
			fates = append(fates, fate)
		}
		names[fate] = append(names[fate], job.Name)
	}
	for i, fate := range fates {
		fates[i] = fmt.Sprintf("%s %s", names[fate][0], fate)
		if others := len(names[fate]) - 1; others > 0 {
			fates[i] += fmt.Sprintf(" (and %d more)", others)
		}
	}
	return textfmt.List(fates)
}

// strays lists the jobs that the baseline has in the group, and that the run did not accept and files elsewhere.
func strays(run *metric.Run, before, group metric.Group) []*metric.Job {
	if len(before.Jobs()) == 0 {
		return nil
	}
	own := make(map[*metric.Job]bool, len(group.Jobs()))
	for _, job := range group.Jobs() {
		own[job] = true
	}
	return run.Namesakes(before).Narrow(func(j *metric.Job) bool { return !j.WasAccepted() && !own[j] }).Jobs()
}

// faredAlike reports whether a job is missing from both figures for good, so that they still compare like with like.
func (l *Limit) faredAlike(baseline, run *metric.Run, job *metric.Job) bool {
	earlier := baseline.Named(job.Name).Jobs()
	switch {
	case job.Failed():
		return slices.ContainsFunc(earlier, func(j *metric.Job) bool { return j.Failed() && j.State == job.State })
	case run.CanChange:
		return false
	case job.State == report.Unsubmitted:
		return len(earlier) == 0
	}
	// The times of a job that is alive only tell when each run ended.
	return l.metric.Unit != metric.Time && slices.ContainsFunc(earlier, func(j *metric.Job) bool { return j.Stuck })
}

func fateOf(job *metric.Job, gaps metric.Gap) string {
	switch {
	case job.State == report.Unsubmitted:
		return "was not submitted"
	case job.State == report.Rejected:
		return "was rejected"
	case job.Failed():
		return "was cut short"
	case gaps&metric.Unstarted != 0:
		return "did not start"
	}
	return "did not finish"
}
