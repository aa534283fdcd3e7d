// Package explain answers why an app waits, was refused or lost containers.
//
// An Inquiry has three phases. It follows the app through its life (follow.go),
// stops at the moment in question for the scheduler's account (examine.go), and
// searches for fixes among that account's levers (search.go). Each phase does a
// little work at a time, so that a host can cancel it and show what is known so far.
package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/diagnosis"
	"github.com/fairground-sim/fairground/core/internal/experiment"
	"github.com/fairground-sim/fairground/core/internal/experiment/metric"
	"github.com/fairground-sim/fairground/core/internal/finding"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// Question names an app, and a moment or diagnosis.Never for none.
type Question struct {
	App     string
	AtMs    int64
	NoFixes bool
}

// World is a run that has ended, and the ways to run it again.
type World struct {
	*experiment.Experiment
	Report *report.Report
	// Restore returns the run as it was at or before a moment.
	Restore func(timeMs int64) diagnosis.Simulation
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
	// phase is nil once the answer is complete.
	phase    phase
	fraction float64
}

// phase is one part of an Inquiry.
type phase interface {
	// step does about that much work. It returns the phase that is to go on: itself, the next one, or nil.
	step(work int) (phase, error)
}

// New starts an inquiry. Its error says what is wrong with the question.
func New(question Question, world World) (*Inquiry, error) {
	q := &Inquiry{Question: question, world: world, jobs: metric.Jobs(world.Report)}
	q.job = lastNamed(q.jobs, q.App)
	if q.job == nil {
		return nil, q.unknownApp()
	}
	if q.AtMs < q.job.SubmitMs {
		return nil, fmt.Errorf("%s is not submitted until %s", q.App, q.dated(q.job.SubmitMs))
	}
	q.answer = report.Explanation{
		App: q.App, User: q.job.User, Queue: q.job.Queue, Start: world.Report.Start, Outcome: q.job.Outcome, Findings: world.Report.Findings,
		Arithmetic: []string{}, Settings: []report.Setting{}, Losses: []report.Loss{}, Fixes: []report.Fix{},
	}
	q.phase = newFollower(q)
	return q, nil
}

// lastNamed returns nil if no job has the name. Storm lets a name be used again, and then the later topology is meant.
func lastNamed(jobs []metric.Job, name string) *metric.Job {
	for i := len(jobs) - 1; i >= 0; i-- {
		if jobs[i].Name == name {
			return &jobs[i]
		}
	}
	return nil
}

func (q *Inquiry) unknownApp() error {
	names := make([]string, len(q.jobs))
	for i, job := range q.jobs {
		names[i] = job.Name
	}
	if slices.Contains(names, q.App+"-0") {
		return fmt.Errorf("%q has a count, so name one of its copies, such as %q", q.App, q.App+"-0")
	} else if slices.ContainsFunc(q.world.Scenario.Apps, func(a scenario.App) bool { return metric.IsCopy(q.App, a.Name) }) {
		return fmt.Errorf("%q is not submitted by the end of the run, at %s", q.App, q.dated(q.world.Report.TimeMs))
	} else if nearest := finding.Nearest(q.App, names); nearest != "" {
		return fmt.Errorf("no app or topology is named %.80q; did you mean %q?", q.App, nearest)
	}
	return fmt.Errorf("no app or topology is named %.80q; the run has %s", q.App, cmp.Or(textfmt.List(names), "none"))
}

// Step does about that much work. It returns the answer if that has grown, or is
// done. Its only error is a policy's.
func (q *Inquiry) Step(work int) (answer *report.Explanation, done bool, err error) {
	if q.phase != nil {
		q.phase, err = q.phase.step(work)
		if err != nil {
			return nil, false, err
		}
	}
	done = q.phase == nil
	if done || q.grown {
		q.grown, answer = false, &q.answer
	}
	return answer, done, nil
}

// Fraction estimates how much of the inquiry is behind.
func (q *Inquiry) Fraction() float64 { return q.fraction }

// dated writes a moment of the run, with its clock time if that is known.
func (q *Inquiry) dated(timeMs int64) string {
	return q.world.Report.Start.Dated(textfmt.Time(timeMs), timeMs)
}

func (q *Inquiry) isStorm() bool { return len(q.world.Report.Topologies) > 0 }

// watcher looks at a run after each thing that happens in it.
type watcher interface{ look() (hasSeenEnough bool) }

// watch does about that much work of a run. It is over when the run ends, or the watcher has seen enough.
func watch(run diagnosis.Simulation, w watcher, work int) (over bool, err error) {
	before := run.Containers()
	for i := int64(0); i+run.Containers()-before < int64(work) && !over; i++ {
		over, err = run.Step(1)
		if err != nil {
			return false, err
		}
		over = w.look() || over
	}
	return over, nil
}
