package capacity

import (
	"cmp"

	"github.com/fairground-sim/fairground/core/internal/sim"
	"github.com/fairground-sim/fairground/core/report"
)

// Submit implements sim.Scheduler.
func (s *Scheduler) Submit(app *sim.App) (sim.Admission, *sim.Refusal) {
	name := cmp.Or(app.Spec.Queue, "default")
	conf := s.tree.Find(name)

	// An unmanaged AM is charged the minimum allocation under the AM limits.
	am, amCharge := sim.Shape{}, *s.minAllocation()
	if spec := app.Spec.AM; spec != nil {
		var refusal *sim.Refusal
		if am, refusal = s.shape(conf, spec, cmp.Or(spec.Label, app.Spec.Label)); refusal != nil {
			return sim.Admission{}, refusal
		}
		amCharge = s.normalize(&spec.Size, s.maxAllocation(conf))
	}
	if conf == nil || !conf.Leaf {
		return sim.Admission{}, sim.Refuse(report.UnknownQueue, "%q names no leaf queue", name)
	}
	leaf := s.queues[conf.Path]
	if refusal := s.admits(leaf, app.Spec.User); refusal != nil {
		return sim.Admission{}, refusal
	}
	s.enroll(app, leaf, 0, amCharge)
	return sim.Admission{Queue: leaf.books, AM: am, LifetimeMs: app.Spec.LifetimeMs}, nil
}

// admits checks that a leaf can take one more app of a user's, new or moved.
func (s *Scheduler) admits(leaf *queue, user int) *sim.Refusal {
	if leaf.conf.Stopped {
		return sim.Refuse(report.QueueStopped, "%s is stopped", leaf.conf.Path)
	}
	s.joinUser(leaf, user)
	return nil
}
