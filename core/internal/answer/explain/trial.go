package explain

import (
	"github.com/fairground-sim/fairground/core/internal/diagnosis"
)

// trial is a run with some changes. It goes only as far as is needed to score them.
type trial struct {
	aim
	key     string
	run     diagnosis.Simulation
	watched diagnosis.WatchedApp
	// blocked is the first limit that holds the app back after afterMs.
	blocked *diagnosis.Diagnosis
	afterMs int64
}

// result is what a trial showed. Blocked, unless nil, is the limit that held the app back in it.
type result struct {
	score
	blocked *diagnosis.Diagnosis
}

func (t *trial) look() bool {
	if t.blocked == nil && t.goal != toKeep && t.run.Now() > t.afterMs && diagnosis.IsLimit(t.watched.Cause()) {
		t.blocked = t.watched.Diagnose()
	}
	return t.isSettled(t.watched.Status(), t.run.Now())
}

func (t *trial) result() result {
	r := result{t.goal.score(t.watched.Status()), t.blocked}
	// The limit that ended the app, or that holds it back for good, matters more than one that it met earlier.
	if r.rank == cutShort || r.rank != achieved && t.base.rank != achieved || r.blocked == nil && t.goal != toKeep {
		last := t.watched.Diagnose()
		if isLimit(last) {
			r.blocked = last
		}
	}
	return r
}
