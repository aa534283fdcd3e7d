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
	s.sampleWaitAt(app, s.NowMs)
}

// wakeMaster makes sure that the AM's first heartbeat from timeMs on is not skipped. It does nothing if the app has
// no running AM.
func (s *Sim) wakeMaster(app *cluster.App, timeMs int64) {
	m := s.masters[app.Index]
	if !m.isRunning() || timeMs >= m.nextBeatMs {
		return
	}
	beat := at(m.firstBeatMs, masterPhase, app.Index).nextOccurrence(heartbeat.IntervalMs, timeMs, s.Timers.now)
	if beat.timeMs < m.nextBeatMs {
		m.nextBeatMs = beat.timeMs
		s.Timers.pending.push(beat)
	}
}

func (s *Sim) masterBeat(app *cluster.App) {
	m := s.masters[app.Index]
	if m == nil || m.nextBeatMs != s.NowMs {
		return // the timer's attempt has ended, or an earlier timer replaced it
	}
	m.nextBeatMs = cluster.Never
	turn := m.Beat(app, s.NowMs)
	if turn.Done && !app.Spec.Session {
		s.end(app, report.Finished, nil)
		return
	}
	if turn.Advanced {
		s.progressMs = s.NowMs
	}
	if turn.Advanced && turn.NextMs == cluster.Never {
		s.Changed() // the run's end must not come before that of these tasks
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
	s.amAllocate(app, plain, turn.Releases)
	s.amAllocate(app, constrained, nil)
}

// amAllocate is one call of an AM to the scheduler, as in DefaultAMSProcessor.allocate.
func (s *Sim) amAllocate(app *cluster.App, requests []am.Request, releases []*cluster.Container) {
	if len(requests)+len(releases) == 0 || !app.Live() {
		return
	}
	// YARN checks all the asks of a call before it takes any.
	shapes := make([]cluster.Shape, len(requests))
	for i, request := range requests {
		var refusal *Refusal
		shapes[i], refusal = s.scheduler.Shape(app, &app.Spec.Stages[request.Stage])
		if refusal != nil {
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
	s.sampleWaitAt(app, s.NowMs)
}
