package fair

import (
	"cmp"
	"strings"

	"github.com/fairground-sim/fairground/core/internal/resource"
	"github.com/fairground-sim/fairground/core/internal/workload"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/cluster"
	"github.com/fairground-sim/fairground/core/internal/yarn/fair/config"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

// Submit implements sim.Scheduler.
func (s *Scheduler) Submit(simApp *cluster.App) (admission sim.Admission, refusal *sim.Refusal) {
	spec, user := simApp.Spec, &s.sim.Plan.Users[simApp.Spec.User]
	asked := cmp.Or(spec.Queue, config.DefaultQueue)
	path, refusal := s.place(asked, user)
	if refusal != nil {
		return admission, refusal
	}
	// YARN keeps the app's own spelling if it differs from the rule's only in case.
	if strings.EqualFold(asked, path) {
		path = config.Rooted(asked)
	}
	if spec.AM != nil {
		// A queue that is yet to be made refuses no AM for its size, but later cuts it down.
		if admission.AM, refusal = s.shape(s.queues[path], s.queues[path], spec, spec.AM); refusal != nil {
			return admission, refusal
		}
	}
	leaf, refusal := s.enter(path, simApp, user)
	if refusal == nil && spec.AM != nil {
		refusal = s.checkZeroMaximum(leaf, admission.AM.Size)
	}
	if refusal != nil {
		return admission, refusal
	}
	if s.apps == nil {
		s.apps = make([]*app, len(s.sim.Apps))
	}
	s.apps[simApp.Index] = &app{App: simApp, leaf: leaf}
	admission.Queue, admission.LifetimeMs = leaf.books, spec.LifetimeMs
	return admission, nil
}

// enter finds or makes the leaf of that path. ACLs hold even without yarn.acl.enable,
// but are then checked only once the queue has been made.
func (s *Scheduler) enter(path string, simApp *cluster.App, user *workload.User) (*queue, *sim.Refusal) {
	existing := path
	for s.queues[existing] == nil {
		existing = config.ParentOf(existing)
	}
	if s.settings.ACLsEnabled && !s.maySubmit(user, existing) {
		return nil, denial(user, path)
	}
	path, refusal := s.enterPlan(path, simApp)
	if refusal != nil {
		return nil, refusal
	}
	known := len(s.queues)
	leaf, err := s.ensure(path, true)
	if len(s.queues) > known {
		if leaf != nil {
			s.divideSteady(s.root)
		}
		s.root.walk(s.publish)
	}
	switch {
	case err != nil:
		return nil, sim.Refuse(report.UnknownQueue, "%.200s cannot be made: %v", path, err)
	case !leaf.isLeaf:
		return nil, sim.Refuse(report.UnknownQueue, "%s is a parent queue, and apps run only in leaves", path)
	case !s.maySubmit(user, path):
		return nil, denial(user, path)
	}
	return leaf, nil
}

// insideReservable turns a reservable queue's path into that of its leaf for apps with no reservation.
func (s *Scheduler) insideReservable(path string) string {
	if q := s.queues[path]; q != nil && q.conf.Reservable {
		return path + "." + path[strings.LastIndexByte(path, '.')+1:] + "-default"
	}
	return path
}

func denial(user *workload.User, path string) *sim.Refusal {
	return sim.Refuse(report.ACL, "no ACL of %s or of a queue above it lets %s submit", path, user.Name)
}

func (s *Scheduler) maySubmit(user *workload.User, path string) bool {
	for ; path != ""; path = config.ParentOf(path) {
		if conf := s.acls[path].Queue; conf != nil && (conf.Submit.Allows(user) || conf.Administer.Allows(user)) {
			return true
		}
	}
	return false
}

// Shape implements sim.Scheduler.
func (s *Scheduler) Shape(simApp *cluster.App, stage *workload.Stage) (cluster.Shape, *sim.Refusal) {
	if stage.Request != nil {
		return cluster.Shape{}, sim.Refuse(report.Constraint, "its tasks have tags or a constraint, which the FairScheduler refuses")
	}
	a := s.apps[simApp.Index]
	checkedIn := a.leaf
	if a.shiftedFrom != "" {
		checkedIn = s.queues[a.shiftedFrom]
	}
	shape, refusal := s.shape(checkedIn, a.leaf, simApp.Spec, stage)
	if refusal == nil {
		refusal = s.checkZeroMaximum(a.leaf, &stage.Size)
	}
	return shape, refusal
}

// shape checks an ask against one queue's maximum, and rounds it to another's. Either may be nil.
func (s *Scheduler) shape(checkedIn, roundedIn *queue, spec *workload.App, stage *workload.Stage) (cluster.Shape, *sim.Refusal) {
	if refusal := yarn.CheckSize(s.sim, stage, new(s.maxAllocation(checkedIn))); refusal != nil {
		return cluster.Shape{}, refusal
	}
	if label := cmp.Or(stage.Label, spec.Label); label != "" {
		return cluster.Shape{}, sim.Refuse(report.Label, "it asks for label %s, and the FairScheduler knows no labels", label)
	}
	return cluster.Shape{Size: s.normalize(&stage.Size, s.maxAllocation(roundedIn))}, nil
}

func (s *Scheduler) normalize(ask *resource.Vector, maximum resource.Vector) *resource.Vector {
	calc := yarn.Calculator{Dominant: true, Types: s.types}
	return new(calc.Normalize(ask, &s.settings.MinAllocation, &maximum, &s.options.increment))
}

// maxAllocation is the cluster's, cut down by the nearest queue from q up that has one.
func (s *Scheduler) maxAllocation(q *queue) resource.Vector {
	maximum := s.settings.ClusterMaxAllocation(s.sim)
	for ; q != nil; q = q.parent {
		if own := q.conf.MaxContainer; own != nil {
			return resource.Min(maximum, *own)
		}
	}
	return maximum
}

func (s *Scheduler) checkZeroMaximum(leaf *queue, size *resource.Vector) *sim.Refusal {
	for i, t := range s.settings.Types {
		if size[i] > 0 && leaf.max[i] == 0 {
			return sim.Refuse(report.QueueMax, "it asks for %s, and the maximum of %s is %s", t.Format(size[i]), leaf.path, t.Format(0))
		}
	}
	return nil
}
