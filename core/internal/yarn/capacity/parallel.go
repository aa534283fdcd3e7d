package capacity

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
)

// These five implement yarn.AppCountQueue.

func (q *queue) Path() string       { return q.conf.Path }
func (q *queue) IsLeaf() bool       { return q.conf.Leaf }
func (q *queue) Parent() *queue     { return q.parent }
func (q *queue) Children() []*queue { return q.children }

func (q *queue) AppCounts() *yarn.AppCounts[*app] {
	q.slots.Limit = q.conf.MaxParallelApps
	return &q.slots
}

// parallelUser is one user's standing under max-parallel-apps, over all queues.
func (s *Scheduler) parallelUser(a *app) *yarn.AppCounts[*app] {
	u := s.byUser[a.Spec.User]
	if u == nil {
		u = &yarn.AppCounts[*app]{}
		s.byUser[a.Spec.User] = u
	}
	u.Limit = s.tree.UserMaxParallelApps(s.userName(a))
	return u
}

func (s *Scheduler) userName(a *app) string { return s.sim.Plan.Users[a.Spec.User].Name }

// mayRun checks the user's limit, and that of each queue from the leaf up.
func (s *Scheduler) mayRun(a *app, why *sim.Refusal) bool {
	return yarn.CanRunApp(a.leaf, s.parallelUser(a), s.userName(a), why)
}

func (s *Scheduler) trackParallel(a *app) {
	if u := s.parallelUser(a); a.runnable {
		s.countRunnable(a, 1)
	} else {
		u.NonRunnable = append(u.NonRunnable, a)
	}
}

// countRunnable leaves out the leaf, which counts its own. So a move corrects
// the two leaves' counts but, as in YARN, not their ancestors'.
func (s *Scheduler) countRunnable(a *app, change int) {
	s.parallelUser(a).Running += change
	for q := a.leaf.parent; q != nil; q = q.parent {
		q.slots.Running += change
	}
}

// untrackParallel follows an attempt's end, and gives its place to a parked app.
func (s *Scheduler) untrackParallel(a *app) {
	u := s.parallelUser(a)
	if !a.runnable || a.seemsParked {
		u.NonRunnable = remove(u.NonRunnable, a)
		return
	}
	s.countRunnable(a, -1)
	lists := yarn.CandidatesAfterRemoval(a.leaf, u)
	s.unpark(lists, len(lists))
}

// unparkAll follows a refresh, which may have raised any limit.
func (s *Scheduler) unparkAll() { s.unpark(yarn.CandidatesUnder[*app](s.root), math.MaxInt) }

// unpark makes up to that many apps runnable, oldest first.
func (s *Scheduler) unpark(lists [][]*app, most int) {
	for a := range yarn.OldestFirst(lists, func(a *app) int64 { return a.AttemptMs }) {
		// An app on two lists can come twice. YARN then counts it twice or, if it no longer fits, marks it as parked.
		if !s.mayRun(a, nil) {
			a.seemsParked = a.runnable
			continue
		}
		a.seemsParked = false
		u := s.parallelUser(a)
		a.runnable, a.leaf.slots.NonRunnable, u.NonRunnable = true, remove(a.leaf.slots.NonRunnable, a), remove(u.NonRunnable, a)
		s.countRunnable(a, 1)
		s.addToLeaf(a)
		if most--; most == 0 {
			return
		}
	}
}
