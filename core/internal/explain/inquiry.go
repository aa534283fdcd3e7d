// Package explain answers why an app waits, was refused or lost containers.
//
// An Inquiry is a chain of passes, each over a run of its own: one follows the app
// through its life (follow.go), one stops at the moment in question for the
// scheduler's account, and the rest try that account's levers (search.go).
package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/account"
	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/metric"
	"github.com/fairground-sim/fairground/core/internal/words"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Question names an app, and a moment or account.Never for none.
type Question struct {
	App     string
	AtMs    int64
	NoFixes bool
}

// World is a run that has ended, and the ways to run it again.
type World struct {
	Scenario *scenario.Scenario
	Report   *report.Report
	// Restore returns the run as it was at or before a moment.
	Restore func(timeMs int64) account.Simulation
	// Start begins a run with one more file after the others. It returns nil if that is refused.
	Start func(file string) account.Simulation
	// NodesReplaced says that an option has replaced the files' nodes, and would replace any more.
	NodesReplaced bool
}

// Inquiry is an explanation in the making.
type Inquiry struct {
	Question
	world World
	jobs  []metric.Job
	job   *metric.Job

	answer report.Explanation
	// grown says that Step has not yet returned the answer as it is.
	grown bool
	// pass is nil once the answer is complete.
	pass *pass
	// spent sums the work of all passes.
	spent    int64
	fraction float64
}

// pass is one run, for as long as it is of interest.
type pass struct {
	run account.Simulation
	// look, unless nil, is called after each thing that happens, and returns true when it has seen enough.
	look func() bool
	then func()
}

// New starts an inquiry. Its error says what is wrong with the question.
func New(question Question, world World) (*Inquiry, error) {
	q := &Inquiry{Question: question, world: world, jobs: metric.Jobs(world.Report)}
	// Storm lets a name be used again, and then the later topology is meant.
	for i := range q.jobs {
		if q.jobs[i].Name == q.App {
			q.job = &q.jobs[i]
		}
	}
	if q.job == nil {
		return nil, q.unknownApp()
	} else if q.AtMs < q.job.SubmitMs {
		return nil, fmt.Errorf("%s is not submitted until %s", q.App, words.Time(q.job.SubmitMs))
	}
	q.answer = report.Explanation{
		App: q.App, User: q.job.User, Queue: q.job.Queue, Outcome: q.job.Outcome, Findings: world.Report.Findings,
		Arithmetic: []string{}, Settings: []report.Setting{}, Losses: []report.Loss{}, Fixes: []report.Fix{},
	}
	q.follow()
	return q, nil
}

func (q *Inquiry) unknownApp() error {
	names := make([]string, len(q.jobs))
	for i, job := range q.jobs {
		names[i] = job.Name
	}
	if slices.Contains(names, q.App+"-0") {
		return fmt.Errorf("%q has a count, so name one of its copies, such as %q", q.App, q.App+"-0")
	} else if slices.ContainsFunc(q.world.Scenario.Apps, func(a scenario.App) bool { return metric.IsCopy(q.App, a.Name) }) {
		return fmt.Errorf("%q is not submitted by the end of the run, at %s", q.App, words.Time(q.world.Report.TimeMs))
	} else if nearest := finding.Nearest(q.App, names); nearest != "" {
		return fmt.Errorf("no app or topology is named %.80q; did you mean %q?", q.App, nearest)
	}
	return fmt.Errorf("no app or topology is named %.80q; the run has %s", q.App, cmp.Or(words.List(names), "none"))
}

// Step does about that much work. It returns the answer if that has grown, or is
// done. Its only error is a policy's.
func (q *Inquiry) Step(work int) (answer *report.Explanation, done bool, err error) {
	if p := q.pass; p != nil {
		over, err := q.advance(p, work)
		if err != nil {
			return nil, false, err
		}
		if over {
			q.pass = nil
			p.then()
		}
	}
	if done = q.pass == nil; done || q.grown {
		q.grown, answer = false, &q.answer
	}
	return answer, done, nil
}

func (q *Inquiry) advance(p *pass, work int) (over bool, err error) {
	q.spent += int64(work)
	if p.look == nil {
		return p.run.Step(work)
	}
	before := p.run.Containers()
	for i := int64(0); i+p.run.Containers()-before < int64(work) && !over; i++ {
		if over, err = p.run.Step(1); err != nil {
			return false, err
		}
		over = p.look() || over
	}
	return over, nil
}

// Fraction estimates how much of the inquiry is behind.
func (q *Inquiry) Fraction() float64 { return q.fraction }

// examine takes the scheduler's account of one moment. Loss, unless nil, stands in if no limit binds.
func (q *Inquiry) examine(timeMs int64, end account.Standing, loss *report.Loss, prefersLoss bool) {
	stopMs := min(timeMs, end.EndMs, q.world.Report.TimeMs)
	run := q.world.Restore(stopMs)
	run.StopAt(stopMs)
	subject := run.Subject(q.App)
	q.pass = &pass{run: run, then: func() {
		standing, found := subject.Standing(), subject.Account()
		if loss != nil && (prefersLoss || found == nil || !metric.Binds(found.Reason.Code)) {
			found = subject.AccountOf(loss.Reason)
		}
		q.answer.TimeMs, q.answer.State, q.grown = timeMs, standing.State, true
		q.answer.Plugins = subject.Plugins()
		if found != nil {
			q.answer.Reason = &found.Reason
			q.answer.Arithmetic = append(q.answer.Arithmetic, found.Arithmetic...)
			q.answer.Settings = append(q.answer.Settings, found.Settings...)
		}
		switch {
		case found == nil || !metric.Binds(found.Reason.Code):
			q.answer.Note = "No limit holds it back at this moment, so there is nothing to fix."
		case q.NoFixes:
		case len(found.Levers) == 0:
			q.answer.Note = "Fairground knows of no setting that would change this."
		default:
			newSearch(q, found, standing, end).next()
		}
	}}
}
