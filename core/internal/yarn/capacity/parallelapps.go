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

// userSlots is one user's standing under max-parallel-apps, over all queues.
func (s *Scheduler) userSlots(a *app) *yarn.AppCounts[*app] {
	u := s.slotsByUser[a.Spec.User]
	if u == nil {
		u = &yarn.AppCounts[*app]{}
		s.slotsByUser[a.Spec.User] = u
	}
	u.Limit = s.tree.UserMaxParallelApps(s.userName(a))
	return u
}

func (s *Scheduler) userName(a *app) string { return s.sim.Plan.Users[a.Spec.User].Name }

// checkRunnability checks the user's limit, and that of each queue from the leaf up.
func (s *Scheduler) checkRunnability(a *app, why *sim.Refusal) bool {
	return yarn.CanRunApp(a.leaf, s.userSlots(a), s.userName(a), why)
}

func (s *Scheduler) trackApp(a *app) {
	if u := s.userSlots(a); a.runnable {
		s.countRunnable(a, 1)
	} else {
		u.NonRunnable = append(u.NonRunnable, a)
	}
}

// countRunnable leaves out the leaf, which counts its own. So a move corrects
// the two leaves' counts but, as in YARN, not their ancestors'.
func (s *Scheduler) countRunnable(a *app, change int) {
	s.userSlots(a).Running += change
	for q := a.leaf.parent; q != nil; q = q.parent {
		q.slots.Running += change
	}
}

// untrackApp follows an attempt's end, and gives its place to a parked app.
func (s *Scheduler) untrackApp(a *app) {
	u := s.userSlots(a)
	if !a.runnable || a.wronglyNonRunnable {
		u.NonRunnable = removeApp(u.NonRunnable, a)
		return
	}
	s.countRunnable(a, -1)
	lists := yarn.CandidatesAfterRemoval(a.leaf, u)
	s.updateRunnability(lists, len(lists))
}

// updateRunnabilityOnReload follows a refresh, which may have raised any limit.
func (s *Scheduler) updateRunnabilityOnReload() {
	s.updateRunnability(yarn.CandidatesUnder[*app](s.root), math.MaxInt)
}

// updateRunnability makes up to that many apps runnable, oldest first.
func (s *Scheduler) updateRunnability(lists [][]*app, most int) {
	for a := range yarn.OldestFirst(lists, func(a *app) int64 { return a.AttemptMs }) {
		// An app on two lists can come twice. YARN then counts it twice or, if it no longer fits, marks it as parked.
		if !s.checkRunnability(a, nil) {
			a.wronglyNonRunnable = a.runnable
			continue
		}
		a.wronglyNonRunnable = false
		u := s.userSlots(a)
		a.runnable, a.leaf.slots.NonRunnable, u.NonRunnable = true, removeApp(a.leaf.slots.NonRunnable, a), removeApp(u.NonRunnable, a)
		s.countRunnable(a, 1)
		s.addToLeaf(a)
		if most--; most == 0 {
			return
		}
	}
}
