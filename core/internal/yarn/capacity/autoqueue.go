package capacity

import (
	"slices"

	"github.com/fairground-sim/fairground/core/internal/yarn/capacity/config"
)

// tendAutoQueues runs queueExpiryTask or queueManagementTask.
func (s *Scheduler) tendAutoQueues(task int) (waitsOnTime bool) {
	if task == queueExpiryTask {
		return s.tree.Expire(s.sim.Now(), load{s}, s.follow)
	}
	// YARN neither activates apps nor works out user limits again when it moves capacity.
	changed := s.tree.Manage(load{s})
	for _, conf := range changed {
		s.sim.Changed()
		s.publishQuotas(s.queues[conf.Path])
	}
	return len(changed) > 0
}

func (s *Scheduler) setAutoQueueMonitors() {
	s.sim.Timers.Every(queueExpiryTask, s.tree.Options.ExpiryMs)
	s.sim.Timers.Every(queueManagementTask, s.tree.Options.ManagementMs)
}

// follow catches up with a queue that has been created or removed somewhere under top.
func (s *Scheduler) follow(top *config.Queue) {
	q := s.queues[top.Path]
	s.mirror(top, q.parent)
	s.applyQuotas(q, s.sim.Total)
}

// load implements config.Load.
type load struct{ s *Scheduler }

func (l load) Apps(path string) int {
	if q := l.s.queues[path]; q != nil {
		return q.appCount()
	}
	return 0
}

func (l load) Touched(path string, partition int) bool {
	q := l.s.queues[path]
	return q != nil && q.books.Usage[partition].Touched
}

func (l load) Oldest(path string) (id int) {
	q := l.s.queues[path]
	for _, a := range slices.Concat(q.pending, q.active) {
		if id == 0 || a.ID < id {
			id = a.ID
		}
	}
	return id
}
