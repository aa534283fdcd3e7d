package am

import (
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// demand decides how many executors an app wants, as Spark's ExecutorAllocationManager does for dynamic allocation.
// For a fixed number of executors, the minimum equals the maximum.
type demand struct {
	spec   *workload.Executors `checkpoint:"share"`
	target int64
	// step is the next increase of the target. It is made at riseMs if tasks still wait then.
	step, riseMs int64
	// isInitialized is false until a stage is ready or an executor has timed out. The initial target holds until
	// then. Spark calls that time "initializing".
	isInitialized bool
}

func newDemand(spec *workload.Executors) demand {
	return demand{spec: spec, target: spec.Initial, step: 1, riseMs: cluster.Never}
}

// noteBacklog starts the timer of the next increase when tasks begin to wait, as onSchedulerBacklogged does. It stops
// the timer when none waits.
func (d *demand) noteBacklog(nowMs, tasks int64) {
	if tasks == 0 {
		d.step, d.riseMs = 1, cluster.Never
	} else if d.riseMs == cluster.Never {
		d.riseMs = nowMs + d.spec.BacklogMs
	}
}

// updateTarget moves the target towards the number of executors that the ready tasks need, as
// updateAndSyncNumExecutorsTarget does. It goes down at once, and up by 1, 2, 4 and so on. It returns when the target
// could next rise.
func (d *demand) updateTarget(nowMs, needed, held int64) (nextMs int64) {
	goal := min(max(needed, d.spec.Min), d.spec.Max)
	switch {
	case !d.isInitialized:
		return cluster.Never
	case needed < d.target:
		d.target, d.step = goal, 1
	case nowMs >= d.riseMs:
		rise := min(max(d.target, held)+d.step, goal) - d.target
		d.target, d.riseMs = d.target+rise, nowMs+d.spec.SustainedMs
		if rise == d.step {
			d.step *= 2
		} else {
			d.step = 1
		}
	}
	if d.target < goal || d.step > 1 {
		return d.riseMs
	}
	return cluster.Never
}
