package capacity

import (
	"cmp"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/textfmt"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

// schedulingRequest is a scheduling request that an attempt has made. YARN keeps it even once it is met.
type schedulingRequest struct {
	stage   *workload.Stage `checkpoint:"share"`
	shape   cluster.Shape
	granted int64
}

// isAsking reports whether the app counts toward its user's being active.
func (a *app) isAsking() bool { return len(a.Asks)+len(a.requests) > 0 }

// shapeSchedulingRequest checks neither size nor label, as YARN does not for a scheduling
// request: one that is too large is cut down, and one for a closed label waits.
func (s *Scheduler) shapeSchedulingRequest(a *app, stage *workload.Stage) (cluster.Shape, *sim.Refusal) {
	if !s.tree.Settings.TakesConstraints {
		return cluster.Shape{}, sim.Refuse(report.Constraint, "its tasks have tags or a constraint, which YARN refuses unless %s is scheduler", yarn.ConstraintHandlerKey)
	}
	size := s.normalize(&stage.Size, s.MaxAllocation(nil))
	for _, request := range a.requests {
		if request.stage == stage && *request.shape.Size != size {
			return cluster.Shape{}, sim.Refuse(report.AboveMaxAllocation, "a change to the maximum allocation has resized its scheduling request, which YARN refuses")
		} else if request.stage == stage {
			return request.shape, nil
		}
	}
	label := cmp.Or(stage.Label, a.leaf.conf.DefaultLabel)
	shape := cluster.Shape{Size: &size, Partition: s.sim.Plan.AbsentPartition(label)}
	var refusal *sim.Refusal
	if shape.Partition < 0 {
		shape.Partition, refusal = s.partitionOf(nil, label)
	}
	a.requests = append(a.requests, schedulingRequest{stage: stage, shape: shape})
	return shape, refusal
}

// leakPendingResource follows a scheduling request's container, which YARN does not take off what is
// pending. The app seems to want it again for the rest of the attempt, and its queues for good.
func (a *app) leakPendingResource(ask *cluster.Ask) {
	for i := range a.requests {
		if a.requests[i].stage == ask.Spec {
			a.requests[i].granted++
		}
	}
	for q := a.leaf; q != nil; q = q.parent {
		q.partitions[ask.Partition].leakedPending.Add(ask.Size)
	}
}

// pendingResource is what YARN takes the app to have pending on a partition, or on all if that is negative.
func (a *app) pendingResource(partition int) (sum resource.Vector) {
	for _, ask := range a.Asks {
		if partition < 0 || ask.Partition == partition {
			sum.AddTimes(ask.Size, ask.Pending)
		}
	}
	for _, request := range a.requests {
		if partition < 0 || request.shape.Partition == partition {
			sum.AddTimes(request.shape.Size, request.granted)
		}
	}
	return sum
}

// isForbidden checks the node on offer. Either answer depends on the node: an ask
// that is allowed here can block its leaf, and let the next app by elsewhere.
func (s *Scheduler) isForbidden(ask *cluster.Ask, node *cluster.Node) bool {
	if ask.Spec.Request == nil {
		return false
	}
	s.beat.dependsOnLocation()
	return s.sim.Forbids(ask, node) != nil
}

// isBlockedByConstraint reports whether a reservation has its room, but a constraint has turned against
// the node since. YARN then neither meets it nor gives it up.
func (s *Scheduler) isBlockedByConstraint(c *cluster.Container) bool {
	return s.sim.Forbids(c.Ask, c.Node) != nil &&
		(s.calc.Fits(c.Size, &c.Node.Free) || s.containersToKill(s.apps[c.App.Index].leaf, c.Ask, c.Node) != nil)
}

// forbidden words the refusal of an ask that fits only on nodes that its constraint rules out.
func (s *Scheduler) forbidden(ask *cluster.Ask, first *cluster.Node, nodes int64) sim.Refusal {
	whole, part := ask.Spec.Request.Constraint, s.sim.Forbids(ask, first)
	why := *sim.Refuse(report.Constraint, "its constraint %s rules out the %s with room", whole.Text, textfmt.Count(nodes, "node"))
	if why.Need, why.Count = *ask.Size, nodes; part != whole {
		why.Text += "; " + first.Spec.Name + " fails " + part.Text
	}
	return why
}
