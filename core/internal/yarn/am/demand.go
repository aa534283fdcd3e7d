package am

import (
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
)

// demand is Spark's dynamic allocation, as in ExecutorAllocationManager: how many executors an app wants. A fixed
// count is the case in which the minimum is the maximum.
type demand struct {
	spec   *workload.Executors `checkpoint:"share"`
	target int64
	// step is the next rise, which comes at riseMs if the backlog lasts.
	step, riseMs int64
	// isLive is false until a stage is ready or an executor has idled. The first target holds until then.
	isLive bool
}

func newDemand(spec *workload.Executors) demand {
	return demand{spec: spec, target: spec.Initial, step: 1, riseMs: cluster.Never}
}

func (d *demand) noteBacklog(nowMs, tasks int64) {
	if tasks == 0 {
		d.step, d.riseMs = 1, cluster.Never
	} else if d.riseMs == cluster.Never {
		d.riseMs = nowMs + d.spec.BacklogMs
	}
}

// review moves the target towards the executors that all ready tasks would fill:
// down at once, and up by 1, 2, 4 and so on. It returns when it could next rise.
func (d *demand) review(nowMs, needed, held int64) (nextMs int64) {
	goal := min(max(needed, d.spec.Min), d.spec.Max)
	switch {
	case !d.isLive:
		return cluster.Never
	case needed < d.target:
		d.target, d.step = goal, 1
	case nowMs >= d.riseMs:
		rise := min(max(d.target, held)+d.step, goal) - d.target
		if d.target, d.riseMs = d.target+rise, nowMs+d.spec.SustainedMs; rise == d.step {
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
