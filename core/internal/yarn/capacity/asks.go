package capacity

import (
	"cmp"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

// Shape implements sim.Scheduler.
func (s *Scheduler) Shape(simApp *cluster.App, stage *workload.Stage) (cluster.Shape, *sim.Refusal) {
	if stage.Request != nil {
		return s.shapeSchedulingRequest(s.apps[simApp.Index], stage)
	}
	return s.validateAsk(s.apps[simApp.Index].leaf.conf, stage, cmp.Or(stage.Label, simApp.Spec.Label))
}

// validateAsk is SchedulerUtils.normalizeAndValidateRequest. It checks an ask against a queue,
// or against the cluster alone if q is nil. Rounding up is capped by the cluster's maximum
// allocation and not by the queue's, so a container can come out a little above the queue's.
func (s *Scheduler) validateAsk(q *config.Queue, stage *workload.Stage, label string) (cluster.Shape, *sim.Refusal) {
	maximum := s.MaxAllocation(q)
	if refusal := yarn.CheckSize(s.sim, stage, &maximum); refusal != nil {
		return cluster.Shape{}, refusal
	}
	partition, refusal := s.partitionOf(q, label)
	if refusal != nil {
		return cluster.Shape{}, refusal
	}
	size := s.normalize(&stage.Size, s.MaxAllocation(nil))
	return cluster.Shape{Size: &size, Partition: partition}, nil
}

// partitionOf finds the partition of an ask's label or, if it names none, of the queue's
// default label. It checks access as SchedulerUtils.checkQueueLabelExpression does.
func (s *Scheduler) partitionOf(q *config.Queue, label string) (int, *sim.Refusal) {
	asks := "it asks for label"
	if q != nil && label == "" {
		label, asks = q.DefaultLabel, "its queue's default label is"
	}
	partition := s.sim.Spec.Partition(label)
	if partition < 0 {
		return 0, sim.Refuse(report.Label, "%s %s, which the cluster does not have", asks, label)
	}
	if q != nil && !q.Quotas[partition].Accessible {
		return 0, sim.Refuse(report.Label, "%s %s, to which %s has no access", asks, label, q.Path)
	}
	return partition, nil
}

// normalize is SchedulerUtils.getNormalizedResource.
func (s *Scheduler) normalize(ask *resource.Vector, maximum resource.Vector) resource.Vector {
	return s.calc.Normalize(ask, s.minAllocation(), &maximum, s.minAllocation())
}

// MaxAllocation is CapacityScheduler.getMaximumResourceCapability: the cluster's maximum
// allocation, cut down to q's if that is a leaf.
func (s *Scheduler) MaxAllocation(q *config.Queue) resource.Vector {
	maximum := s.tree.Settings.ClusterMaxAllocation(s.sim)
	if q != nil && q.Leaf {
		return resource.Min(maximum, q.MaxAllocation)
	}
	return maximum
}
