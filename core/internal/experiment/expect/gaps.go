package expect

import (
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/experiment/metric"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/report"
)

// describeGaps names the jobs that the figure does not fully cover, and that could make it look better than it is. It
// returns "" if there are none.
func (l *Limit) describeGaps(baseline, run *metric.Run, before, group metric.Group) string {
	var phrases []string
	names := map[string][]string{}
	for _, job := range slices.Concat(group.Jobs(), rejectedElsewhere(run, before, group)) {
		gaps := run.Gaps(job) & l.metric.Misses
		if gaps == 0 || l.needsBaseline() && l.isMissingFromBoth(baseline, run, job) {
			continue
		}
		phrase := describeGap(job, gaps)
		if names[phrase] == nil {
			phrases = append(phrases, phrase)
		}
		names[phrase] = append(names[phrase], job.Name)
	}
	for i, phrase := range phrases {
		phrases[i] = fmt.Sprintf("%s %s", names[phrase][0], phrase)
		others := len(names[phrase]) - 1
		if others > 0 {
			phrases[i] += fmt.Sprintf(" (and %d more)", others)
		}
	}
	return textfmt.List(phrases)
}

// rejectedElsewhere lists the jobs that are in the baseline's group, but that this run did not accept and counts in
// another group.
func rejectedElsewhere(run *metric.Run, before, group metric.Group) []*metric.Job {
	if len(before.Jobs()) == 0 {
		return nil
	}
	own := make(map[*metric.Job]bool, len(group.Jobs()))
	for _, job := range group.Jobs() {
		own[job] = true
	}
	return run.SameJobs(before).Narrow(func(j *metric.Job) bool { return !j.WasAccepted() && !own[j] }).Jobs()
}

// isMissingFromBoth reports whether a job is missing from both runs' figures for good. The two figures can then still
// be compared.
func (l *Limit) isMissingFromBoth(baseline, run *metric.Run, job *metric.Job) bool {
	earlier := baseline.Named(job.Name).Jobs()
	switch {
	case job.Failed():
		return slices.ContainsFunc(earlier, func(j *metric.Job) bool { return j.Failed() && j.State == job.State })
	case run.CanChange:
		return false
	case job.State == report.Unsubmitted:
		return len(earlier) == 0
	}
	// The times of a job that is still alive show only when each run ended.
	return l.metric.Unit != metric.Time && slices.ContainsFunc(earlier, func(j *metric.Job) bool { return j.Stuck })
}

func describeGap(job *metric.Job, gaps metric.Gap) string {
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
