package capacity

import (
	"math"
	"slices"

	"github.com/fairground-sim/fairground/core/internal/sim"
	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/report"
)

// parallelUser is one user's standing under max-parallel-apps, over all queues.
type parallelUser struct {
	runnable int
	parked   []*app
}

func (s *Scheduler) parallelUser(a *app) *parallelUser {
	u := s.byUser[a.Spec.User]
	if u == nil {
		u = &parallelUser{}
		s.byUser[a.Spec.User] = u
	}
	return u
}

func (s *Scheduler) userName(a *app) string { return s.sim.Plan.Users[a.Spec.User].Name }

// mayRun checks the user's limit, and that of each queue from the leaf up.
func (s *Scheduler) mayRun(a *app, why *sim.Refusal) bool {
	path, count, limit := "", s.parallelUser(a).runnable, s.tree.UserMaxParallelApps(s.userName(a))
	for q := a.leaf; q != nil && count < limit; q = q.parent {
		path, count, limit = q.conf.Path, q.runnable, q.conf.MaxParallelApps
	}
	if count >= limit && why != nil {
		*why = sim.Refusal{Code: report.MaxRunningApps, Queue: path, User: s.userName(a), Count: int64(count), CountLimit: int64(limit)}
	}
	return count < limit
}

func (s *Scheduler) trackParallel(a *app) {
	if u := s.parallelUser(a); a.runnable {
		s.countRunnable(a, 1)
	} else {
		u.parked = append(u.parked, a)
	}
}

// countRunnable leaves out the leaf, which counts its own. So a move corrects
// the two leaves' counts but, as in YARN, not their ancestors'.
func (s *Scheduler) countRunnable(a *app, change int) {
	s.parallelUser(a).runnable += change
	for q := a.leaf.parent; q != nil; q = q.parent {
		q.runnable += change
	}
}

// untrackParallel follows an attempt's end, and gives its place to a parked app.
func (s *Scheduler) untrackParallel(a *app) {
	u := s.parallelUser(a)
	if !a.runnable {
		u.parked = remove(u.parked, a)
		return
	}
	s.countRunnable(a, -1)
	var freed *queue
	for q := a.leaf; q != nil; q = q.parent {
		if q.runnable == q.conf.MaxParallelApps-1 {
			freed = q
		}
	}
	var lists [][]*app
	if freed != nil {
		lists = freed.parkedLists(nil)
	}
	if u.runnable == s.tree.UserMaxParallelApps(s.userName(a))-1 {
		lists = append(lists, slices.Clone(u.parked))
	}
	s.unpark(lists, len(lists))
}

// unparkAll follows a refresh, which may have raised any limit.
func (s *Scheduler) unparkAll() { s.unpark(s.root.parkedLists(nil), math.MaxInt) }

// parkedLists appends the parked apps of each leaf that no queue from q down holds back.
func (q *queue) parkedLists(lists [][]*app) [][]*app {
	if q.runnable >= q.conf.MaxParallelApps {
		return lists
	}
	if q.conf.Leaf {
		return append(lists, slices.Clone(q.parked))
	}
	for _, child := range q.children {
		lists = child.parkedLists(lists)
	}
	return lists
}

// unpark makes up to that many apps runnable, oldest first.
func (s *Scheduler) unpark(lists [][]*app, most int) {
	for a := range yarn.OldestFirst(lists, func(a *app) int64 { return a.AttemptMs }) {
		if a.runnable || !s.mayRun(a, nil) {
			continue
		}
		u := s.parallelUser(a)
		a.runnable, a.leaf.parked, u.parked = true, remove(a.leaf.parked, a), remove(u.parked, a)
		s.countRunnable(a, 1)
		s.addToLeaf(a)
		if most--; most == 0 {
			return
		}
	}
}
