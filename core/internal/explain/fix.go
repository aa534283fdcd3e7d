package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/account"
	"github.com/fairground-sim/fairground/core/internal/compare"
	"github.com/fairground-sim/fairground/core/internal/metric"
	"github.com/fairground-sim/fairground/core/internal/words"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

const payersShown = 5

// found is a fix, with what ranks it.
type found struct {
	report.Fix
	score
	solves bool
	levers int
	// undone counts the other apps that end in a worse state, and harmMs sums the delays of the rest.
	undone, harmMs int64
}

// isCostly marks a fix that takes hardware.
func (f found) isCostly() bool { return f.AddNodes > 0 }

// repeats reports whether f does no more than another with fewer changes, all of which it makes too.
func (f found) repeats(other found) bool {
	changes := func(edit report.Edit) bool {
		return slices.ContainsFunc(f.Edits, func(own report.Edit) bool { return own.Setting == edit.Setting })
	}
	includes := !slices.ContainsFunc(other.Edits, func(edit report.Edit) bool { return !changes(edit) }) && (f.isCostly() || !other.isCostly())
	return includes && (other.solves || !f.solves)
}

// prove runs a position to the end, to see that the gain lasts and who pays for it.
func (s *search) prove(p position) {
	changes := p.changes()
	file := s.world.write(changes)
	run := s.start(file)
	subject := run.Subject(s.App)
	s.pass = &pass{run: run, then: func() {
		defer s.next()
		end, jobs := subject.Standing(), metric.Jobs(run.Report())
		f := found{Fix: report.Fix{Scenario: file}, score: s.goal.score(end), levers: len(p.levers)}
		if f.solves = s.solves(f.score); !f.improves(s.base) || end.State == report.Accepted {
			return
		}
		for _, job := range jobs {
			if job.Name == s.App {
				f.Outcome = job.Outcome
			}
		}
		_, losers, _ := compare.Jobs(s.jobs, jobs)
		losers = slices.DeleteFunc(losers, func(loser report.AppChange) bool { return loser.Name == s.App })
		f.Delayed, f.Payers = len(losers), losers[:min(len(losers), payersShown)]
		for _, loser := range losers {
			f.undone, f.harmMs = f.undone+one(loser.A.State != loser.B.State), f.harmMs+loser.DelayMs
		}
		f.list(changes)
		// A scenario's config would hold only until the refresh that sets the property again.
		if slices.ContainsFunc(s.world.Scenario.Events, func(e scenario.Event) bool { return undoing(e, changes) != nil }) {
			f.Config = nil
		}
		f.Message = fmt.Sprintf("With %s, %s, %s.", describe(changes), s.effect(end), cost(losers, len(s.world.Report.Topologies) > 0))
		s.keep(f)
	}}
}

// list enters the changes in the fix.
func (f *found) list(changes []account.Change) {
	for _, change := range changes {
		if change.Nodes != nil {
			f.AddNodes += *change.Nodes.Count
		}
		for _, edit := range change.Edits {
			if f.Edits = append(f.Edits, edit.Edit); edit.Place == account.Property {
				if f.Config == nil {
					f.Config = map[string]any{}
				}
				f.Config[edit.Name] = valueOf(edit)
			}
		}
	}
}

func describe(changes []account.Change) string {
	var phrases []string
	for _, change := range changes {
		if change.Phrase != "" {
			phrases = append(phrases, change.Phrase)
			continue
		}
		for _, edit := range change.Edits {
			phrases = append(phrases, phrase(edit))
		}
	}
	return words.List(phrases)
}

func phrase(edit account.Edit) string {
	text := strings.TrimPrefix(edit.Name, "yarn.scheduler.capacity.") + " " + edit.To
	if edit.Of != "" {
		text += " for " + edit.Of
	}
	return text
}

// effect tells how the app fares with a fix, against how it fared without.
func (s *search) effect(end account.Standing) string {
	insteadOf := func(timeMs int64) string {
		if s.base.rank != achieved {
			return ""
		}
		return " instead of " + words.Time(timeMs)
	}
	starts := "it starts at " + words.Time(end.BeganMs)
	switch was := s.job; {
	case s.goal == toBegin:
		return starts + insteadOf(was.SubmitMs+was.WaitMs)
	case s.goal == toKeep && end.Preempted == 0:
		return "it is not preempted"
	case s.goal == toKeep:
		return fmt.Sprintf("it has %s instead of %d", words.Count(end.Preempted, "preemption"), was.Preempted)
	case end.State == report.Finished:
		return "it finishes at " + words.Time(end.EndMs) + insteadOf(was.SubmitMs+s.base.timeMs)
	case s.base.rank != underWay:
		return starts
	case end.Pending == was.Pending:
		return starts + " instead of " + words.Time(was.SubmitMs+was.WaitMs)
	case end.Pending == 0:
		return "it gets all that it asks for"
	}
	return fmt.Sprintf("it is %s short instead of %d", words.Count(end.Pending, "container"), s.job.Pending)
}

func cost(losers []report.AppChange, isStorm bool) string {
	noun := "app"
	if isStorm {
		noun = "topology"
	}
	switch len(losers) {
	case 0:
		return "and no other " + noun + " is delayed"
	case 1:
		return "but " + losers[0].Name + " " + losers[0].Message
	}
	return fmt.Sprintf("but %d others fare worse; the worst, %s, %s", len(losers), losers[0].Name, losers[0].Message)
}
