package core

import (
	"github.com/fairground-sim/fairground/core/internal/experiment"
	"github.com/fairground-sim/fairground/core/internal/record/checkpoint"
	"github.com/fairground-sim/fairground/core/report"
)

// defaultWork is about 10 ms under wazero.
const defaultWork = 2000

// run is a simulation, and the way back to any moment of it.
type run struct {
	experiment *experiment.Experiment
	warnings   []report.Finding

	// head has come furthest. Current is head or, after a seek, a replay.
	head, current  experiment.Simulation
	headDone, done bool
	// checkpoints is nil unless the input asked for checkpoints.
	checkpoints *checkpoint.Store[experiment.Simulation]
	inquiry     *inquiry
	closeUp     *closeUp
	restTrip    restTrip
}

func (r *run) step(work int) (*Progress, *Error) {
	if work <= 0 {
		work = defaultWork
	}
	var err error
	if r.done, err = r.current.Step(work); err != nil {
		return nil, policyFailure(err)
	}
	if r.current == r.head {
		if r.headDone = r.done; r.checkpoints != nil && !r.done {
			r.checkpoints.SaveIfDue(&r.head, r.head.Now(), work)
		}
	}
	return r.progress(), nil
}

func (r *run) seek(timeMs int64) (*Progress, *Error) {
	switch {
	case r.checkpoints == nil:
		return nil, failure(BadRequest, "seek needs a run that was loaded with checkpoints")
	case !r.headDone:
		return nil, failure(BadRequest, "seek needs a run that has ended")
	case timeMs < 0:
		return nil, failure(BadRequest, "there is no time before 0")
	case timeMs > r.head.TimeMs():
		r.current, r.done = r.head, true
	default:
		// A cursor that plays or steps forward needs only the stretch since its last moment.
		if atMs := r.current.TimeMs(); r.current == r.head || !r.done || atMs > timeMs || atMs < r.checkpoints.LatestTimeMs(timeMs) {
			r.current = *r.checkpoints.Restore(timeMs)
		}
		r.done = false
		r.current.StopAt(timeMs)
	}
	return r.progress(), nil
}

func (r *run) progress() *Progress {
	s := r.current
	p := &Progress{Done: r.done, Fraction: 1, TimeMs: s.TimeMs(), Containers: s.Containers(), Decisions: s.TakeDecisions()}
	p.Heartbeats, p.Skipped = s.Heartbeats()
	if !r.done {
		p.Fraction = s.Fraction()
	}
	return p
}

func (r *run) report() *report.Report {
	result := r.experiment.Report(r.current)
	result.Build = Build
	return result
}
