package input

import (
	"strings"

	"github.com/fairground-sim/fairground/core/scenario"
)

// mergeByID keeps one of the records that several files have of an app, in the place of the first.
func mergeByID(traces []*trace) {
	type record struct {
		job         *scenario.App
		seenUntilMs int64
	}
	kept := map[string]record{}
	for _, t := range traces {
		jobs := t.jobs
		if t.seenUntil == nil {
			continue
		}
		t.jobs = t.jobs[:0]
		for i, job := range jobs {
			id := strings.Replace(job.Name, "job_", "application_", 1)
			old, known := kept[id]
			switch {
			case !known:
				t.jobs = append(t.jobs, job)
				old.job = &t.jobs[len(t.jobs)-1]
			case old.job.Observed.Estimate && !job.Observed.Estimate:
				*old.job = withAdmission(job, old.job)
			case !old.job.Observed.Estimate && job.Observed.Estimate:
				*old.job = withAdmission(*old.job, &job)
				continue
			case t.seenUntil[i] >= old.seenUntilMs:
				*old.job = job
			default:
				continue
			}
			kept[id] = record{old.job, t.seenUntil[i]}
		}
	}
}

// withAdmission gives an app's own log what only the ResourceManager knows: when, where and for whom it was submitted.
func withAdmission(logged scenario.App, listed *scenario.App) scenario.App {
	observed := scenario.Observed{Start: listed.Observed.Start, Elapsed: listed.Observed.Elapsed}
	if wait := logged.Observed.Wait; wait != nil {
		observed.Wait = span(int64(listed.Submit), int64(logged.Submit+*wait))
	}
	logged.Submit, logged.Queue, logged.User, logged.Priority = listed.Submit, listed.Queue, listed.User, listed.Priority
	logged.Observed = &observed
	return logged
}

// span is nil unless both times are known, and in order.
func span(fromMs, toMs int64) *scenario.Duration {
	if fromMs <= 0 || toMs < fromMs {
		return nil
	}
	return new(scenario.Duration(toMs - fromMs))
}
