package record

import (
	"slices"

	"github.com/fairground-sim/fairground/core/report"
)

// Times collects the waits and the turnarounds of some jobs that were accepted.
type Times struct {
	waits []int64
	// turnarounds has those of the complete jobs. longestMs is the longest of all jobs.
	turnarounds []int64
	longestMs   int64
}

// Add counts a job. One that is still alive or was cut short is not complete.
func (t *Times) Add(waitMs, turnaroundMs int64, complete bool) {
	t.waits = append(t.waits, waitMs)
	t.longestMs = max(t.longestMs, turnaroundMs)
	if complete {
		t.turnarounds = append(t.turnarounds, turnaroundMs)
	}
}

// Count is the number of jobs.
func (t *Times) Count() int { return len(t.waits) }

// Waits gives the percentiles of the waits.
func (t *Times) Waits() report.Waits { return Percentiles(t.waits) }

// Turnarounds gives the percentiles of the turnarounds. A job that is not complete
// counts as the slowest, because its time so far would make the percentiles too low.
func (t *Times) Turnarounds() report.Waits {
	incomplete := slices.Repeat([]int64{t.longestMs}, len(t.waits)-len(t.turnarounds))
	return Percentiles(append(incomplete, t.turnarounds...))
}
