package fair

import (
	"math"

	"github.com/fairground-sim/fairground/core/internal/yarn"
	"github.com/fairground-sim/fairground/core/internal/yarn/sim"
	"github.com/fairground-sim/fairground/core/report"
)

// This file applies maxRunningApps, as MaxRunningAppsEnforcer does. The part that the CapacityScheduler
// shares is in the package yarn, in a file of the same name.

// canRunApp checks maxRunningApps for the app's user, and from that leaf up (MaxRunningAppsEnforcer.canAppBeRunnable).
func (s *Scheduler) canRunApp(a *app, leaf *queue, why *sim.Refusal) bool {
	return yarn.CanRunApp(leaf, s.userApps(a), s.userName(a), why)
}

// isRunnable is the check of an app that has already been submitted. YARN does not always look at a
// non-runnable app again when it could run, so there may be no limit left that refuses it.
func (s *Scheduler) isRunnable(a *app, why *sim.Refusal) bool {
	if !a.runnable && why != nil && s.canRunApp(a, a.leaf, why) {
		*why = sim.Refusal{
			Code: report.MaxRunningApps,
			Text: "maxRunningApps held it back, and is looked at again only when an app ends or the file is reloaded",
		}
	}
	return a.runnable
}

// userApps returns the counts of the app's user, with the limit of the file in force.
func (s *Scheduler) userApps(a *app) *yarn.AppCounts[*app] {
	return s.users.Of(a.Spec.User, s.file.UserLimit(s.userName(a)))
}

// trackRunnable counts an app as running (MaxRunningAppsEnforcer.trackRunnableApp).
func (s *Scheduler) trackRunnable(a *app) {
	a.runnable = true
	a.leaf.runnable = append(a.leaf.runnable, a)
	s.countRunning(a, 1)
}

func (s *Scheduler) untrackRunnable(a *app) {
	a.runnable = false
	a.leaf.runnable = remove(a.leaf.runnable, a)
	s.countRunning(a, -1)
}

// trackNonRunnable has an app wait for a limit (MaxRunningAppsEnforcer.trackNonRunnableApp).
func (s *Scheduler) trackNonRunnable(a *app) {
	user := s.userApps(a)
	user.NonRunnable = append(user.NonRunnable, a)
	a.leaf.apps.NonRunnable = append(a.leaf.apps.NonRunnable, a)
}

// countRunning changes the counts of the app's user and queues. Only active queues have a fair share, so
// a parent's share is divided again when one of its children becomes active or idle.
func (s *Scheduler) countRunning(a *app, change int) {
	s.userApps(a).Running += change
	a.leaf.markSharesStale()
	for q := a.leaf; q != nil; q = q.parent {
		wasIdle := q.apps.Running == 0
		q.apps.Running += change
		if q.parent != nil && (wasIdle || q.apps.Running == 0) {
			q.parent.markSharesStale()
		}
	}
	s.reorderApp(a, false)
}

// runAppsAfterRemoval starts the apps that can run now that a runnable one has left a leaf
// (MaxRunningAppsEnforcer.updateRunnabilityOnAppRemoval).
func (s *Scheduler) runAppsAfterRemoval(a *app, from *queue) {
	candidates := yarn.CandidatesAfterRemoval(from, s.userApps(a))
	s.runOldest(candidates, len(candidates))
}

// runAppsAfterReload looks at every non-runnable app, as a reload may have raised any limit
// (MaxRunningAppsEnforcer.updateRunnabilityOnReload).
func (s *Scheduler) runAppsAfterReload() {
	s.runOldest(yarn.CandidatesUnder[*app](s.root), math.MaxInt)
}

// runOldest makes at most that many apps runnable, oldest first (MaxRunningAppsEnforcer.updateAppsRunnability).
func (s *Scheduler) runOldest(candidates [][]*app, most int) {
	for a := range yarn.OldestFirst(candidates, func(a *app) int64 { return a.AttemptMs }) {
		if a.runnable || !s.canRunApp(a, a.leaf, nil) {
			continue
		}
		a.leaf.apps.RemoveNonRunnable(a)
		s.userApps(a).RemoveNonRunnable(a)
		s.trackRunnable(a)
		most--
		if most == 0 {
			break
		}
	}
}
