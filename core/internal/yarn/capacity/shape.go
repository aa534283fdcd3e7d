package capacity

import (
	"cmp"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/sim"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/hierarchy"
	"github.com/fairground-sim/fairground/core/report"
)

// Shape implements sim.Scheduler.
func (s *Scheduler) Shape(simApp *sim.App, stage *workload.Stage) (sim.Shape, *sim.Refusal) {
	return s.shape(s.apps[simApp.Index].leaf.conf, stage, cmp.Or(stage.Label, simApp.Spec.Label))
}

// shape checks an ask against a queue, or against the cluster alone if that is
// nil. Rounding is capped by the cluster's maximum allocation and not the
// queue's, so a container can come out a little above the queue's.
func (s *Scheduler) shape(q *hierarchy.Queue, stage *workload.Stage, label string) (sim.Shape, *sim.Refusal) {
	maximum := s.maxAllocation(q)
	if refusal := yarn.CheckSize(s.sim, stage, &maximum); refusal != nil {
		return sim.Shape{}, refusal
	}
	if q != nil {
		label = cmp.Or(label, q.DefaultLabel)
	}
	partition := s.sim.Plan.Partition(label)
	if partition < 0 {
		return sim.Shape{}, sim.Refuse(report.Label, "it asks for label %s, which the cluster does not have", label)
	}
	if q != nil && !q.Quotas[partition].Accessible {
		return sim.Shape{}, sim.Refuse(report.Label, "it asks for label %s, to which %s has no access", label, q.Path)
	}
	size := s.normalize(&stage.Size, s.maxAllocation(nil))
	return sim.Shape{Size: &size, Partition: partition}, nil
}

func (s *Scheduler) normalize(ask *resource.Vector, maximum resource.Vector) resource.Vector {
	return s.calc.Normalize(ask, s.minAllocation(), &maximum, s.minAllocation())
}

// maxAllocation is the cluster's, cut down to the queue's if that is a leaf.
func (s *Scheduler) maxAllocation(q *hierarchy.Queue) resource.Vector {
	maximum := s.tree.Settings.ClusterMaxAllocation(s.sim)
	if q != nil && q.Leaf {
		return resource.Min(maximum, q.MaxAllocation)
	}
	return maximum
}
