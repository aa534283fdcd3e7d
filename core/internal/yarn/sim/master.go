package sim

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/am"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/heartbeat"
	"github.com/fairground-sim/fairground/core/report"
)

// master is a live app's AM, and the times of its beats.
type master struct {
	am.Master
	// firstBeatMs is Never while the attempt has no AM, and nextBeatMs while no beat is due.
	firstBeatMs, nextBeatMs int64
}

func (m *master) isRunning() bool { return m.firstBeatMs != cluster.Never }

func (m *master) stop() { m.firstBeatMs, m.nextBeatMs = cluster.Never, cluster.Never }

func (s *Sim) startMaster(app *cluster.App, firstBeatMs int64) {
	app.State, app.StartMs = report.Running, min(app.StartMs, s.NowMs)
	s.masters[app.Index].firstBeatMs = firstBeatMs
	if !slices.ContainsFunc(app.Spec.Stages, func(stage workload.Stage) bool { return stage.Count > 0 }) {
		// The AM is all that this app will ever ask for, so its wait is over.
		app.FirstTaskMs = app.StartMs
	}
	s.wakeMaster(app, 0)
	s.probeAt(app, s.NowMs)
}

// wakeMaster has the AM's first beat from timeMs on run, if the app has an AM.
func (s *Sim) wakeMaster(app *cluster.App, timeMs int64) {
	m := s.masters[app.Index]
	if !m.isRunning() || timeMs >= m.nextBeatMs {
		return
	}
	beat := at(m.firstBeatMs, masterPhase, app.Index).recur(heartbeat.IntervalMs, timeMs, s.Timers.now)
	if beat.timeMs < m.nextBeatMs {
		m.nextBeatMs = beat.timeMs
		s.Timers.agenda.push(beat)
	}
}

func (s *Sim) masterBeat(app *cluster.App) {
	m := s.masters[app.Index]
	if m == nil || m.nextBeatMs != s.NowMs {
		return // the timer is that of an attempt that has ended, or was brought forward
	}
	m.nextBeatMs = cluster.Never
	turn := m.Beat(app, s.NowMs)
	if turn.Done && !app.Spec.Session {
		s.end(app, report.Finished, nil)
		return
	}
	if turn.Advanced {
		s.advancedMs = s.NowMs
	}
	if turn.Advanced && turn.NextMs == cluster.Never {
		s.Changed() // so that a run does not end before these tasks did
	}
	s.wakeMaster(app, turn.NextMs)
	// The CapacityScheduler would drop scheduling requests that came in one call with plain asks.
	var constrained []am.Request
	plain := slices.DeleteFunc(turn.Requests, func(r am.Request) bool {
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
func (s *Sim) call(app *cluster.App, requests []am.Request, releases []*cluster.Container) {
	if len(requests)+len(releases) == 0 || !app.Live() {
		return
	}
	// YARN checks all the asks of a call before it takes any.
	shapes := make([]cluster.Shape, len(requests))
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
	if len(app.Asks) == 0 {
		app.StalledSinceMs = s.NowMs
	}
	opened := false
	for i, request := range requests {
		opened = s.SetAsk(app, request.Stage, shapes[i], request.Count) || opened
	}
	s.scheduler.Asked(app, opened)
	s.probeAt(app, s.NowMs)
}
