package expect

import (
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/experiment/metric"
	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/report"
)

// NoBaseline is the code of the warning for a limit on a change, in a run that is compared with nothing.
const NoBaseline = "no-baseline"

// mostResults bounds the results of one limit, whose pattern may match every app of a trace.
const mostResults = 100

// Judge checks a run against the limits. Without a baseline, each limit on a change gives a warning in place of a
// result.
func Judge(limits []Limit, baseline, run *metric.Run, findings *finding.List) (results []report.Expectation, passed bool) {
	results = []report.Expectation{}
	for i := range limits {
		l := &limits[i]
		if l.needsBaseline() && baseline == nil {
			findings.Warnf(l.Source, NoBaseline, "%s is checked only when this scenario is the second of a comparison", l.bound)
			continue
		}
		results = append(results, l.judgeAll(baseline, run)...)
	}
	return results, !slices.ContainsFunc(results, isMissed)
}

func isMissed(e report.Expectation) bool { return !e.Passed }

func (l *Limit) judgeAll(baseline, run *metric.Run) (results []report.Expectation) {
	scopes := l.scopes(run)
	if l.needsBaseline() {
		scopes = l.scopes(run, baseline)
	}
	for _, s := range scopes {
		result, applies := l.judge(baseline, run, s)
		if applies {
			results = append(results, result)
		}
	}
	whole := l.result(scope{l.Queue, l.User, l.App})
	switch {
	case len(scopes) == 0:
		whole.Message += " matches nothing: no app fits the pattern"
		return []report.Expectation{whole}
	case len(results) == 0:
		whole.Message += " matches nothing: what fits the pattern has no such figure"
		return []report.Expectation{whole}
	case len(results) <= mostResults:
		return results
	}
	all := len(results)
	missed := slices.DeleteFunc(results, func(e report.Expectation) bool { return e.Passed })
	whole.Passed = len(missed) == 0
	whole.Message += fmt.Sprintf(" is within its %s of %s for %d of %d matches", l.bound, l.text, all-len(missed), all)
	return append(missed[:min(len(missed), mostResults)], whole)
}

// result starts a result. It has not passed, and its message names only what is measured.
func (l *Limit) result(s scope) report.Expectation {
	subject := l.Metric
	for _, part := range [][2]string{{" of ", l.Resource}, {" of app ", s.app}, {" of user ", s.user}, {" in ", s.queue}} {
		if part[1] != "" {
			subject += part[0] + part[1]
		}
	}
	return report.Expectation{
		Queue: s.queue, User: s.user, App: s.app, Metric: l.Metric, Resource: l.Resource, Bound: l.bound, Limit: l.value,
		Message: subject, File: l.Source.File, Line: l.Source.Line,
	}
}

// judge checks the limit in one scope. It does not apply if a pattern matched the scope and there is nothing to
// measure.
func (l *Limit) judge(baseline, run *metric.Run, s scope) (result report.Expectation, applies bool) {
	result = l.result(s)
	group, exists := l.group(run, s)
	var before metric.Group
	existed := false
	if baseline != nil {
		before, existed = l.group(baseline, s)
	}
	if l.hasPattern() && l.needsBaseline() && l.metric.Unit != metric.Fraction && l.Metric != "apps" {
		// If a change moves all the apps of a queue, they are compared with themselves in their other queue.
		if group.IsEmpty() {
			group, exists = run.SameJobs(before), true
		} else if before.IsEmpty() {
			before, existed = baseline.SameJobs(group), true
		}
	}
	actual, whyNone := l.measure(group, exists)
	var was float64
	if whyNone == "" && l.needsBaseline() {
		was, whyNone = l.measure(before, existed)
		if whyNone != "" {
			whyNone += " in the baseline"
		}
	}
	doubt := l.describeGaps(baseline, run, before, group)
	switch {
	case whyNone != "" && doubt != "":
		result.Message += " is unknown, as " + doubt
		return result, true
	case whyNone != "":
		result.Message += " matches nothing: " + whyNone
		return result, !l.hasPattern()
	}

	verdict := l.compareWithLimit(&result, run.Report.Start, group, was, actual)
	switch {
	case doubt == "" || result.Passed && l.bound == atLeast && l.metric.OnlyGrows:
		result.Message += verdict
	case result.Passed:
		result.Passed = false
		result.Message += " is unknown, as " + doubt
	default:
		result.Message += verdict + "; also, " + doubt
	}
	return result, true
}

// measure returns the figure or, if there is none, the reason why.
func (l *Limit) measure(group metric.Group, exists bool) (value float64, whyNone string) {
	value, known := l.metric.Of(group)
	isIdleLeaf := l.queues != nil && l.metric.Unit == metric.Fraction
	switch {
	case !exists:
		return 0, "no one queue has that name"
	case group.IsEmpty() && l.Metric != "apps" && !isIdleLeaf:
		return 0, "no such app was submitted"
	case !known && !slices.ContainsFunc(group.Jobs(), (*metric.Job).WasAccepted):
		return 0, "no such app was accepted"
	case !known:
		return 0, "there is no such figure"
	}
	return value, ""
}

// compareWithLimit sets the result's figures and its verdict, and returns them in words.
func (l *Limit) compareWithLimit(result *report.Expectation, start report.Start, group metric.Group, was, actual float64) string {
	format := l.metric.Unit.Format
	// dated adds the clock time to a figure that is a moment.
	dated := func(text string, ms float64) string {
		if l.Metric != "finish" {
			return text
		}
		return start.Dated(text, int64(ms))
	}
	switch l.bound {
	case by:
		job := l.deadline.tightest(group)
		endMs, dueMs := job.EndMs(), l.deadline.after(job.SubmitMs)
		result.Actual, result.Limit, result.Passed = float64(endMs), float64(dueMs), endMs <= dueMs
		whose := ""
		if len(group.Jobs()) > 1 {
			whose = " for " + job.Name
		}
		return fmt.Sprintf(" is %s%s; it is due by %s", start.Date(endMs), whose, start.Date(dueMs))
	case atLeast, atMost:
		result.Actual = actual
		result.Passed = l.bound == atLeast && actual >= l.value || l.bound == atMost && actual <= l.value
		return fmt.Sprintf(" is %s; the %simum is %s", dated(format(actual), actual), l.bound, dated(l.text, l.value))
	}
	direction, change := "rise", actual-was
	if l.bound == maxDecrease {
		direction, change = "fall", was-actual
	}
	if l.relative {
		result.Limit = metric.Rounded(float64(l.value * was))
	}
	result.Actual, result.Limit = metric.Rounded(change), max(result.Limit, l.slack)
	result.Passed = result.Actual <= result.Limit
	allowed := l.text
	if l.Slack != "" {
		allowed += " or " + l.Slack
	}
	return fmt.Sprintf(" goes from %s to %s; it may %s by %s", dated(format(was), was),
		dated(format(actual), actual), direction, allowed)
}
