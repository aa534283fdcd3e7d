package sim

import (
	"fmt"

	"github.com/fairground-sim/fairground/core/internal/java"
	"github.com/fairground-sim/fairground/core/report"
	"github.com/fairground-sim/fairground/core/scenario"
)

// maxAttempts is how many AMs an app may have.
const maxAttempts = 2

// expectArrival puts the next app on the agenda. One at a time keeps the agenda small.
func (s *Sim) expectArrival() {
	if s.arrived < len(s.Plan.Arrivals) {
		i := s.Plan.Arrivals[s.arrived]
		s.agenda.push(at(s.Plan.Apps[i].SubmitMs, submitPhase, i))
	}
}

func (s *Sim) submit(index int) {
	if s.arrived < len(s.Plan.Arrivals) && s.Plan.Arrivals[s.arrived] == index {
		s.arrived++
		s.expectArrival()
	}
	s.Changed()
	s.submitted++
	s.advancedMs = s.now.timeMs
	spec := &s.Plan.Apps[index]
	app := &App{Index: index, Spec: spec, ID: s.submitted, State: report.Accepted, history: history{
		queuePath: spec.Queue, submitMs: s.now.timeMs, startMs: Never, firstTaskMs: Never, finishMs: Never,
	}}
	s.Apps[index] = app

	admission, refusal := s.admit(app)
	if refusal != nil {
		app.State, app.fate, app.finishMs = report.Rejected, s.describe(refusal), s.now.timeMs
		app.destination = s.destination(spec)
		s.unfinished--
		s.decideOnApp(report.Reject, app)
		return
	}
	app.Queue, app.queuePath, app.AM = admission.Queue, admission.Queue.Path, admission.AM
	app.master = newMaster(spec)
	s.decideOnApp(report.Admit, app)
	if admission.LifetimeMs > 0 {
		s.agenda.push(at(s.now.timeMs+min(admission.LifetimeMs, Never/2), lifetimePhase, index))
	}
	s.startAttempt(app)
	s.probeAt(app, s.now.timeMs)
}

func (s *Sim) startAttempt(app *App) {
	app.Attempt++
	app.State, app.AttemptMs = report.Accepted, s.now.timeMs
	app.stageAsks = make([]*Ask, len(app.Spec.Stages)+1)
	app.firstBeatMs, app.nextBeatMs, app.lastContainerID, app.mostContainers = Never, Never, 0, 0
	app.master.Restart()
	s.scheduler.AttemptStarted(app)
	if app.Spec.AM == nil {
		s.startMaster(app, s.now.timeMs)
	} else {
		s.scheduler.Asked(app, s.ask(app, -1, app.AM, 1))
	}
}

func (s *Sim) endAttempt(app *App) {
	s.Changed()
	app.firstBeatMs, app.nextBeatMs = Never, Never
	for _, c := range app.HashedContainers() {
		s.release(c, report.Release, false)
	}
	for _, c := range app.Reservations() {
		s.Unreserve(c.Node)
	}
	app.reserving = java.HashSet[*Ask]{}
	for len(app.Asks) > 0 {
		s.addPending(app.Asks[0], -app.Asks[0].Pending)
	}
	s.scheduler.AttemptEnded(app)
}

// end takes a live app out of the cluster.
func (s *Sim) end(app *App, state report.AppState, why *Refusal) {
	s.endAttempt(app)
	s.retire(app, state, why)
}

func (s *Sim) retire(app *App, state report.AppState, why *Refusal) {
	s.scheduler.Ended(app)
	s.unfinished--
	app.State, app.finishMs, app.fate = state, s.now.timeMs, s.describe(why)
	// Checkpoints share an ended app, so it must lead to nothing that still changes.
	app.Queue, app.master, app.stageAsks, app.Asks, app.Containers = nil, nil, nil, nil, nil
	s.decideOnApp(report.End, app)
	if state != report.Finished {
		return
	}
	for _, i := range app.Spec.Followers {
		s.unfinished++
		s.agenda.push(at(max(s.Plan.Apps[i].SubmitMs, s.now.timeMs+1), submitPhase, i))
	}
}

// restartOrphans deals with lost AMs. YARN hears of a loss only after the step
// that caused it, and ends every such attempt before it starts the next ones.
func (s *Sim) restartOrphans() {
	if len(s.orphans) == 0 {
		return
	}
	s.shocks++
	orphans := s.orphans
	s.orphans = nil
	for _, app := range orphans {
		s.endAttempt(app)
	}
	for _, app := range orphans {
		if app.Attempt < maxAttempts {
			s.startAttempt(app)
		} else {
			s.retire(app, report.Failed, Refuse(report.AMLost, "it lost its AM %d times", maxAttempts))
		}
	}
}

func (s *Sim) expire(app *App) {
	if app.Live() {
		s.end(app, report.Killed, Refuse(report.Lifetime, "it outlived its lifetime of %v", scenario.Duration(s.now.timeMs-app.submitMs)))
	}
}

// warnOfStranded names the apps that were never submitted, as the report omits them.
func (s *Sim) warnOfStranded() {
	for _, app := range s.Apps {
		if app == nil || app.State == report.Finished || len(app.Spec.Followers) == 0 {
			continue
		}
		first := &s.Plan.Apps[app.Spec.Followers[0]]
		who := fmt.Sprintf("%q was", first.Name)
		if others := len(app.Spec.Followers) - 1; others > 0 {
			who = fmt.Sprintf("%q and %d more were", first.Name, others)
		}
		s.Findings.Warnf(first.Source, "never-submitted", "%s never submitted, as %q did not finish", who, app.Spec.Name)
	}
}
