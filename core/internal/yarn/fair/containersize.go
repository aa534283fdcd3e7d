package fair

import (
	"cmp"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

// Shape implements sim.Scheduler. It checks a stage's ask and rounds its size (FairScheduler.allocate).
func (s *Scheduler) Shape(simApp *cluster.App, stage *workload.Stage) (cluster.Shape, *sim.Refusal) {
	if stage.Request != nil {
		return cluster.Shape{}, sim.Refuse(report.Constraint, "its tasks have tags or a constraint, which the FairScheduler refuses")
	}
	a := s.apps[simApp.Index]
	checkedIn := a.leaf
	if a.movedFrom != "" {
		checkedIn = s.queues[a.movedFrom]
	}
	shape, refusal := s.shape(checkedIn, a.leaf, simApp.Spec, stage)
	if refusal == nil {
		refusal = s.checkZeroMaximum(a.leaf, &stage.Size)
	}
	return shape, refusal
}

// shape checks an ask against the maximum allocation of one queue, and rounds it within that of another. Either may be nil.
func (s *Scheduler) shape(checkedIn, roundedIn *queue, spec *workload.App, stage *workload.Stage) (cluster.Shape, *sim.Refusal) {
	refusal := yarn.CheckSize(s.sim, stage, new(s.maxAllocation(checkedIn)))
	if refusal != nil {
		return cluster.Shape{}, refusal
	}
	label := cmp.Or(stage.Label, spec.Label)
	if label != "" {
		return cluster.Shape{}, sim.Refuse(report.Label, "it asks for label %s, and the FairScheduler knows no labels", label)
	}
	return cluster.Shape{Size: s.normalize(&stage.Size, s.maxAllocation(roundedIn))}, nil
}

// normalize rounds an ask up to the minimum allocation and to the increment (FairScheduler.getNormalizedResource).
func (s *Scheduler) normalize(ask *resource.Vector, maximum resource.Vector) *resource.Vector {
	calc := yarn.Calculator{Dominant: true, Types: s.types}
	return new(calc.Normalize(ask, &s.settings.MinAllocation, &maximum, &s.options.Increment))
}

// maxAllocation is the cluster's maximum allocation, lowered by the nearest maxContainerAllocation from q up
// (FairScheduler.getMaximumResourceCapability).
func (s *Scheduler) maxAllocation(q *queue) resource.Vector {
	maximum := s.settings.ClusterMaxAllocation(s.sim)
	for ; q != nil; q = q.parent {
		if q.conf.MaxContainer != nil {
			return resource.Min(maximum, *q.conf.MaxContainer)
		}
	}
	return maximum
}
