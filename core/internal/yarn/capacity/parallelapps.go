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
	q.appCounts.Limit = q.conf.MaxParallelApps
	return &q.appCounts
}

// userAppCounts returns a user's count of running apps under max-parallel-apps, over all queues.
func (s *Scheduler) userAppCounts(a *app) *yarn.AppCounts[*app] {
	return s.appCountsByUser.Of(a.Spec.User, s.tree.UserMaxParallelApps(s.userName(a)))
}

func (s *Scheduler) userName(a *app) string { return s.sim.Spec.Users[a.Spec.User].Name }

// checkRunnability is CSMaxRunningAppsEnforcer.checkRunnabilityWithUpdate. It checks max-parallel-apps
// for the user, and for each queue from the leaf up. A refusal sets why, unless that is nil.
func (s *Scheduler) checkRunnability(a *app, why *sim.Refusal) bool {
	return yarn.CanRunApp(a.leaf, s.userAppCounts(a), s.userName(a), why)
}

// trackApp is CSMaxRunningAppsEnforcer.trackApp.
func (s *Scheduler) trackApp(a *app) {
	u := s.userAppCounts(a)
	if a.runnable {
		s.countRunnable(a, 1)
	} else {
		u.NonRunnable = append(u.NonRunnable, a)
	}
}

// countRunnable updates the counts of the user and of the leaf's ancestors. The leaf counts its own
// apps, so a move corrects the two leaves' counts but, as in YARN, not those of their ancestors.
func (s *Scheduler) countRunnable(a *app, change int) {
	s.userAppCounts(a).Running += change
	for q := a.leaf.parent; q != nil; q = q.parent {
		q.appCounts.Running += change
	}
}

// untrackApp is CSMaxRunningAppsEnforcer.untrackApp. When an attempt has ended, non-runnable apps may take its place.
func (s *Scheduler) untrackApp(a *app) {
	u := s.userAppCounts(a)
	if !a.runnable || a.wronglyNonRunnable {
		u.NonRunnable = removeApp(u.NonRunnable, a)
		return
	}
	s.countRunnable(a, -1)
	lists := yarn.CandidatesAfterRemoval(a.leaf, u)
	s.updateRunnability(lists, len(lists))
}

// updateRunnabilityOnReload is CSMaxRunningAppsEnforcer.updateRunnabilityOnReload. A refresh
// may have raised any limit.
func (s *Scheduler) updateRunnabilityOnReload() {
	s.updateRunnability(yarn.CandidatesUnder[*app](s.root), math.MaxInt)
}

// updateRunnability is CSMaxRunningAppsEnforcer.updateAppsRunnability. It makes up to that
// many apps runnable, oldest first.
func (s *Scheduler) updateRunnability(lists [][]*app, most int) {
	for a := range yarn.OldestFirst(lists, func(a *app) int64 { return a.AttemptMs }) {
		// An app that is on two lists can come twice. YARN then counts it twice or, if it no longer
		// fits, flags it as non-runnable.
		if !s.checkRunnability(a, nil) {
			a.wronglyNonRunnable = a.runnable
			continue
		}
		a.wronglyNonRunnable = false
		u := s.userAppCounts(a)
		a.runnable = true
		a.leaf.appCounts.NonRunnable = removeApp(a.leaf.appCounts.NonRunnable, a)
		u.NonRunnable = removeApp(u.NonRunnable, a)
		s.countRunnable(a, 1)
		s.addToLeaf(a)
		most--
		if most == 0 {
			return
		}
	}
}
