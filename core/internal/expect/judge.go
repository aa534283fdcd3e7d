package expect

import (
	"fmt"

	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/metric"
	"github.com/fairground-sim/fairground/core/internal/words"
	"github.com/fairground-sim/fairground/core/report"
)

// NoBaseline is the code of the warning for a limit on a change, in a run that is compared with nothing.
const NoBaseline = "no-baseline"

// Judge holds a run to the limits. Without a baseline, those on a change become warnings.
func Judge(limits []Limit, baseline, run *metric.Run, findings *finding.List) (results []report.Expectation, passed bool) {
	results, passed = []report.Expectation{}, true
	for i := range limits {
		l := &limits[i]
		if l.needsBaseline() && baseline == nil {
			findings.Warnf(l.Source, NoBaseline, "%s is checked only when this scenario is the second of a comparison", l.bound)
			continue
		}
		result := l.judge(baseline, run)
		result.Message = l.subject() + result.Message
		results, passed = append(results, result), passed && result.Passed
	}
	return results, passed
}

func (l *Limit) judge(baseline, run *metric.Run) report.Expectation {
	result := report.Expectation{
		Queue: l.Queue, User: l.User, App: l.App, Metric: l.Metric, Bound: l.bound, Limit: l.value, File: l.Source.File, Line: l.Source.Line,
	}
	actual, unfinished, lack := l.measure(run)
	if lack != "" {
		result.Message = " matches nothing: " + lack
		return result
	}
	format, excused := l.metric.Unit.Format, 0
	result.Actual, result.Message = actual, fmt.Sprintf(" is %s; the %simum is %s", format(actual), l.bound, l.text)
	if l.needsBaseline() {
		var before float64
		if before, excused, lack = l.measure(baseline); lack != "" {
			result.Message = " matches nothing in the baseline: " + lack
			return result
		}
		if l.relative {
			result.Limit = metric.Rounded(float64(l.value * before))
		}
		direction := "rise"
		if result.Actual = metric.Rounded(actual - before); l.bound == maxDecrease {
			direction, result.Actual = "fall", metric.Rounded(before-actual)
		}
		result.Message = fmt.Sprintf(" goes from %s to %s; it may %s by %s", format(before), format(actual), direction, l.text)
	}
	if l.bound == atLeast {
		result.Passed = result.Actual >= result.Limit
		return result
	}
	result.Passed = result.Actual <= result.Limit
	// A run ends early when its apps are stuck, and that must not pass for speed.
	if l.metric.NeedsEnd && l.bound != maxDecrease && unfinished > excused {
		result.Passed = false
		result.Message = fmt.Sprintf(" is unknown, as %s did not finish", words.Count(unfinished, "app"))
	}
	return result
}

// measure returns the figure and how many of its jobs did not finish, or else what is lacking.
func (l *Limit) measure(run *metric.Run) (value float64, unfinished int, lack string) {
	var exists bool
	group := run.Cluster()
	if l.Queue != "" {
		if group, exists = run.Queue(run.QueuePath(l.Queue)); !exists {
			return 0, 0, "no one queue has that name"
		}
		if l.User != "" {
			group = group.Narrow(func(j *metric.Job) bool { return j.User == l.User })
		}
	} else if l.User != "" {
		group, _ = run.User(l.User)
	}
	if l.App != "" {
		group = group.Narrow(func(j *metric.Job) bool { return metric.IsCopy(j.Name, l.App) })
	}
	value, exists = l.metric.Of(group)
	switch {
	case group.IsEmpty() && l.Metric != "apps":
		return 0, 0, "no such app was submitted"
	case !exists && l.metric.Unit == metric.Time:
		return 0, 0, "every such app was rejected"
	case !exists:
		return 0, 0, "the run has no such figure"
	}
	return value, group.Unfinished(), ""
}

func (l *Limit) subject() string {
	subject := l.Metric
	for _, part := range [][2]string{{" of ", l.Resource}, {" of app ", l.App}, {" of user ", l.User}, {" in ", l.Queue}} {
		if part[1] != "" {
			subject += part[0] + part[1]
		}
	}
	return subject
}
