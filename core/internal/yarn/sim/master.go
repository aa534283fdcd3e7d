package sim

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/report"
)

// Master is an ApplicationMaster's behaviour. It beats each second, but a beat is
// run only after a start, after news, or when its last Turn has asked for one.
type Master interface {
	// Restart begins an attempt, which holds no container and has asked for none.
	Restart()
	Beat(app *App, nowMs int64) Turn
	// Granted returns how long a new container will run.
	Granted(c *Container, nowMs int64) (durationMs int64, news bool)
	// Ended follows a container that completed or was killed.
	Ended(c *Container, completed bool, nowMs int64) (news bool)
}

// Turn is what an AM does at a beat.
type Turn struct {
	Requests []Request
	Releases []*Container
	// Done says that no task is left, and Advanced that one has ended unseen by YARN.
	Done, Advanced bool
	// NextMs is when time alone gives the AM more to do, or Never.
	NextMs int64
}

// Request sets the number of containers wanted for a stage.
type Request struct {
	Stage int
	Count int64
}

func newMaster(spec *workload.App) Master {
	if spec.Executors != nil {
		return &executorMaster{pipeline: newPipeline(spec.Executors.Tasks), spec: spec.Executors, readyMs: Never}
	}
	return &stagedMaster{newPipeline(spec.Stages)}
}

func (s *Sim) startMaster(app *App, firstBeatMs int64) {
	app.State, app.startMs, app.firstBeatMs = report.Running, min(app.startMs, s.now.timeMs), firstBeatMs
	if !slices.ContainsFunc(app.Spec.Stages, func(stage workload.Stage) bool { return stage.Count > 0 }) {
		// The AM is all that this app will ever ask for, so its wait is over.
		app.firstTaskMs = app.startMs
	}
	s.wakeMaster(app, 0)
	s.probeAt(app, s.now.timeMs)
}

// wakeMaster has the AM's first beat from timeMs on run, if the app has an AM.
func (s *Sim) wakeMaster(app *App, timeMs int64) {
	if app.firstBeatMs == Never || timeMs >= app.nextBeatMs {
		return
	}
	if beat := at(app.firstBeatMs, masterPhase, app.Index).recur(beatMs, timeMs, s.now); beat.timeMs < app.nextBeatMs {
		app.nextBeatMs = beat.timeMs
		s.agenda.push(beat)
	}
}

func (s *Sim) masterBeat(app *App) {
	if app.nextBeatMs != s.now.timeMs {
		return // the timer is that of an attempt that has ended, or was brought forward
	}
	app.nextBeatMs = Never
	turn := app.master.Beat(app, s.now.timeMs)
	if turn.Done && !app.Spec.Session {
		s.end(app, report.Finished, nil)
		return
	}
	if turn.Advanced {
		s.advancedMs = s.now.timeMs
	}
	if turn.Advanced && turn.NextMs == Never {
		s.Changed() // so that a run does not end before these tasks did
	}
	s.wakeMaster(app, turn.NextMs)
	// The CapacityScheduler would drop scheduling requests that came in one call with plain asks.
	var constrained []Request
	plain := slices.DeleteFunc(turn.Requests, func(r Request) bool {
		isConstrained := app.Spec.Stages[r.Stage].Request != nil
		if isConstrained {
			constrained = append(constrained, r)
		}
		return isConstrained
	})
	s.call(app, plain, turn.Releases)
	s.call(app, constrained, nil)
}

// call is an AM's call to the scheduler.
func (s *Sim) call(app *App, requests []Request, releases []*Container) {
	if len(requests)+len(releases) == 0 || !app.Live() {
		return
	}
	// YARN checks all the asks of a call before it takes any.
	shapes := make([]Shape, len(requests))
	for i, request := range requests {
		var refusal *Refusal
		if shapes[i], refusal = s.scheduler.Shape(app, &app.Spec.Stages[request.Stage]); refusal != nil {
			s.end(app, report.Failed, refusal)
			return
		}
	}
	for _, c := range releases {
		s.release(c, report.Release, true)
	}
	opened := false
	for i, request := range requests {
		opened = s.ask(app, request.Stage, shapes[i], request.Count) || opened
	}
	s.scheduler.Asked(app, opened)
	s.probeAt(app, s.now.timeMs)
}
