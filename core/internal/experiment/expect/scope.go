package expect

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/experiment/metric"
)

// scope is what one result is about: an expectation's queue, user and app, with each pattern replaced by a match.
type scope struct{ queue, user, app string }

// pattern is a name in which * stands for any text. It is nil for a name with none.
type pattern struct{ *regexp.Regexp }

// newPattern lets a match have something before and after it, each given as a regular expression.
func newPattern(before, name, after string) *pattern {
	if !strings.Contains(name, "*") {
		return nil
	}
	body := strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(name, "\uFFFD")), `\*`, ".*")
	return &pattern{regexp.MustCompile("(?s)^" + before + body + after + "$")}
}

// patterns are those of one expectation.
type patterns struct{ queues, users, apps *pattern }

func (p patterns) hasPattern() bool { return p != patterns{} }

// scopes lists, in order of name, everything that the limit applies to in any of the runs.
func (l *Limit) scopes(runs ...*metric.Run) []scope {
	own := scope{l.Queue, l.User, l.App}
	if !l.hasPattern() {
		return []scope{own}
	}
	found := map[scope]bool{}
	for _, run := range runs {
		if run == nil {
			continue
		}
		for _, s := range l.scopesOfJobs(run) {
			found[s] = true
		}
		// A leaf with no apps has no times, but it does have a count of apps and a use.
		if l.User == "" && l.App == "" && (l.Metric == "apps" || l.metric.Unit == metric.Fraction) {
			for _, q := range run.Report.Queues {
				if q.Leaf && l.queues.MatchString(q.Path) {
					found[scope{queue: q.Path}] = true
				}
			}
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b scope) int {
		return slices.Compare([]string{a.queue, a.user, a.app}, []string{b.queue, b.user, b.app})
	})
}

// scopesOfJobs looks at the jobs and not at the queues. So it also finds a queue that was removed, or that never
// existed and that a rejected app asked for.
func (l *Limit) scopesOfJobs(run *metric.Run) (scopes []scope) {
	fixed := scope{l.Queue, l.User, l.App}
	if l.queues != nil {
		fixed.queue = ""
	}
	if l.users != nil {
		fixed.user = ""
	}
	if l.apps != nil {
		fixed.app = ""
	}
	group, _ := l.group(run, fixed)
	for _, job := range group.Jobs() {
		s := scope{l.Queue, l.User, l.App}
		matches := l.queues.pick(&s.queue, job.Path) && l.users.pick(&s.user, job.User) && l.apps.pick(&s.app, job.Name)
		// A count of apps is taken over all that match, as it would be 1 for each on its own.
		if l.Metric == "apps" {
			s.app = l.App
		}
		if matches {
			scopes = append(scopes, s)
		}
	}
	return scopes
}

// pick reports whether a name matches, and stores it in place of the pattern. A nil pattern matches any name.
func (p *pattern) pick(into *string, name string) bool {
	if p == nil {
		return true
	}
	*into = name
	return name != "" && p.MatchString(name)
}

// group gives a scope's jobs in one run. It reports whether the run has the scope's queue.
func (l *Limit) group(run *metric.Run, s scope) (group metric.Group, exists bool) {
	path := run.QueuePath(s.queue)
	if s.queue != "" {
		group, exists = run.Queue(path)
		if !exists || s.user == "" && s.app == "" {
			return group, exists
		}
	}
	isOneApp := l.apps != nil && l.Metric != "apps"
	switch {
	case s.app != "" && isOneApp:
		group = run.Named(s.app)
	case s.user != "":
		group, _ = run.User(s.user)
	case s.queue == "":
		group = run.Cluster()
	}
	if s.queue == "" && s.app == "" {
		return group, true
	}
	return group.Narrow(func(j *metric.Job) bool {
		isApp := s.app == "" || metric.IsCopy(j.Name, s.app) || l.apps != nil && l.apps.MatchString(j.Name)
		return isApp && (s.user == "" || j.User == s.user) && (s.queue == "" || j.IsIn(path))
	}), true
}
