package sim

import (
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/report"
)

// Master is an ApplicationMaster's behaviour. It beats each second, but a beat
// is run only after a start, or after Ended has said that there is news.
type Master interface {
	// Restart begins an attempt, which holds no container and has asked for none.
	Restart()
	// Beat returns the asks to send, or that the app has finished.
	Beat() (requests []Request, finished bool)
	// Granted returns how long a new container of a stage will run.
	Granted(stage int) (durationMs int64)
	// Ended follows a container that completed or was killed.
	Ended(stage int, completed bool) (news bool)
}

// Request sets the number of containers wanted for a stage.
type Request struct {
	Stage int
	Count int64
}

// stagedMaster runs each task in a container of its own, as MapReduce does.
type stagedMaster struct {
	stages   []workload.Stage `checkpoint:"share"`
	progress []stageProgress
}

type stageProgress struct {
	completed, running int64
	// asked is false while some task is neither completed, running nor asked for.
	asked bool
}

func newStagedMaster(stages []workload.Stage) *stagedMaster {
	return &stagedMaster{stages: stages, progress: make([]stageProgress, len(stages))}
}

func (m *stagedMaster) Restart() {
	for i := range m.progress {
		m.progress[i].asked = false
	}
}

func (m *stagedMaster) Beat() (requests []Request, finished bool) {
	finished = true
	for i := range m.stages {
		stage, progress := &m.stages[i], &m.progress[i]
		left := stage.Count - progress.completed
		finished = finished && left == 0
		if !progress.asked && left > progress.running && m.isComplete(stage.After) {
			progress.asked = true
			requests = append(requests, Request{i, left - progress.running})
		}
	}
	return requests, finished
}

// isComplete sees through stages with no tasks, which are complete once they are ready.
func (m *stagedMaster) isComplete(stage int) bool {
	for stage >= 0 && m.stages[stage].Count == 0 {
		stage = m.stages[stage].After
	}
	return stage < 0 || m.progress[stage].completed == m.stages[stage].Count
}

func (m *stagedMaster) Granted(stage int) int64 {
	m.progress[stage].running++
	return m.stages[stage].DurationMs
}

func (m *stagedMaster) Ended(stage int, completed bool) bool {
	progress := &m.progress[stage]
	progress.running--
	if !completed {
		progress.asked = false
		return true
	}
	progress.completed++
	return progress.completed == m.stages[stage].Count
}

func (s *Sim) startMaster(app *App, firstBeatMs int64) {
	app.State, app.startMs, app.firstBeatMs = report.Running, min(app.startMs, s.now.timeMs), firstBeatMs
	s.wakeMaster(app)
	s.probeAt(app, s.now.timeMs)
}

// wakeMaster has the AM's next beat run, if the app has an AM.
func (s *Sim) wakeMaster(app *App) {
	if app.firstBeatMs != Never && app.nextBeatMs == Never {
		beat := at(app.firstBeatMs, masterPhase, app.Index).recur(beatMs, 0, s.now)
		app.nextBeatMs = beat.timeMs
		s.agenda.push(beat)
	}
}

func (s *Sim) masterBeat(app *App) {
	if app.nextBeatMs != s.now.timeMs {
		return // the timer is that of an attempt that has ended
	}
	app.nextBeatMs = Never
	requests, finished := app.master.Beat()
	if finished {
		s.end(app, report.Finished, nil)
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
	opened := false
	for i, request := range requests {
		opened = s.ask(app, request.Stage, shapes[i], request.Count) || opened
	}
	if len(requests) > 0 {
		s.scheduler.Asked(app, opened)
		s.probeAt(app, s.now.timeMs)
	}
}
